// The form that creates a table. Each game adds its own options to it.

import { ensurePlayer } from "../account/sign-in.js";
import { formatDuration } from "../common/text.js";
import { loadedGame, loadGame } from "../games/registry.js";
import {
  availableBot,
  botChoices,
  clampSeats,
  gameChoices,
  playableGames,
  seatChoices,
} from "../lobby/choices.js";
import { createTable } from "../lobby/create-table.js";
import { checkSeats, newSeat, seatRequest, seatRow } from "../lobby/seat-row.js";
import { currentPlayer } from "../storage/players.js";
import { h, patch } from "../ui/dom.js";
import { checkbox, field, radioGroup, select } from "../ui/fields.js";
import { submitHandler } from "../ui/forms.js";
import { gameLink, navigate, setTitle } from "../ui/links.js";

const CLOCKS = [
  ...[15, 30, 60, 300, 3600, 86400].map((seconds) => [seconds, formatDuration(seconds)]),
  [null, "No clock"],
];
const BOT_DELAYS = [
  [300, "Quick"],
  [1500, "Steady"],
  [4000, "Slow"],
];

export default async function newTablePage(root, { query }) {
  const games = await playableGames();
  await Promise.all(games.map(({ name }) => loadGame(name)));
  const asked = games.find(({ name }) => name === query.get("game")) ?? games[0];
  const form = {
    game: asked.name,
    size: asked.min_seats,
    moveSeconds: undefined, // until the user chooses
    botDelay: 1500,
    isPrivate: true,
  };
  const allSeats = Array.from(
    { length: Math.max(...games.map((game) => game.max_seats)) },
    (_, number) => newSeat(number),
  );
  // By game, so that the choices survive a switch to another game and back.
  const optionForms = new Map(
    games.map(({ name }) => [name, loadedGame(name).options.createForm(draw)]),
  );
  const chosenGame = () => games.find(({ name }) => name === form.game);

  const isHouseGame = () => allSeats.slice(1, form.size).every(({ bot }) => bot);
  const usualSeconds = () => (isHouseGame() ? null : 60);
  const moveSeconds = () => (form.moveSeconds === undefined ? usualSeconds() : form.moveSeconds);

  const set = (name) => (value) => {
    form[name] = value;
    form.size = clampSeats(chosenGame(), form.size);
    for (const seat of allSeats) seat.bot &&= availableBot(chosenGame(), seat.bot);
    draw();
  };

  async function create() {
    if (!(await ensurePlayer())) return;
    const seats = allSeats.slice(0, form.size);
    checkSeats(seats, currentPlayer().name);
    const options = {
      move_seconds: moveSeconds(),
      bot_delay_ms: form.botDelay,
      private: form.isPrivate,
      ...optionForms.get(form.game).values(seats),
    };
    const mySeat = seats[0].kind === "me" ? 0 : undefined;
    const table = await createTable(form.game, seats.map(seatRequest), options, mySeat);
    navigate(gameLink(table.id, table.invite));
  }

  function draw() {
    const seats = allSeats.slice(0, form.size);
    const optionForm = optionForms.get(form.game);
    const bots = botChoices(chosenGame());
    const row = (seat) => seatRow(seat, bots, draw, optionForm.seatFields?.(seat));
    patch(
      root,
      h(
        "form.panel.form",
        { onsubmit: submitHandler(create) },
        h("h1", null, "Lay a table"),
        radioGroup("Game", gameChoices(games), form.game, set("game")),
        radioGroup("Seats", seatChoices(chosenGame()), form.size, set("size")),
        h("div.seat-rows", null, seats.map(row)),
        optionForm.fields(),
        seats.some(({ bot }) => bot) &&
          radioGroup("Bots' pace", BOT_DELAYS, form.botDelay, set("botDelay")),
        field(
          "Time for a move",
          select(CLOCKS, moveSeconds(), set("moveSeconds"), { key: isHouseGame() }),
        ),
        checkbox("Private: only for those with the invite link", form.isPrivate, set("isPrivate")),
        h("button.button.primary", null, "Lay the table"),
      ),
    );
  }

  setTitle("Lay a table");
  draw();
}
