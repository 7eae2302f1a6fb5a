// The form that lays a table for players who share one device.

import { nameInput, register } from "../account/sign-in.js";
import { post } from "../api/http.js";
import { loadedGame, loadGame } from "../games/registry.js";
import { clampSeats, gameChoices, playableGames, seatChoices } from "../lobby/choices.js";
import { saveSharedTable } from "../pass-and-play/tables.js";
import { loadValue, saveValue } from "../storage/local.js";
import { currentPlayer, savedPlayers, switchPlayer } from "../storage/players.js";
import { h, patch } from "../ui/dom.js";
import { field, radioGroup } from "../ui/fields.js";
import { fieldError, submitHandler } from "../ui/forms.js";
import { gameLink, navigate, setTitle } from "../ui/links.js";

/** Resolves to a player for each name, who is registered if this browser does not know them. */
async function playersFor(inputs) {
  const owner = currentPlayer();
  const players = [];
  try {
    for (const input of inputs) {
      await register(input, () => owner && switchPlayer(owner)).catch((error) => {
        throw error.field === "name" || error.code === "name_taken"
          ? Object.assign(error, { field: input.name })
          : error;
      });
      const player = currentPlayer();
      if (players.some(({ name }) => name === player.name))
        throw fieldError(input.name, "each player needs a name of their own");
      players.push(player);
    }
    return players;
  } finally {
    if (owner ?? players[0]) switchPlayer(owner ?? players[0]);
  }
}

export default async function passAndPlayPage(root, { query }) {
  const games = await playableGames();
  await Promise.all(games.map(({ name }) => loadGame(name)));
  const lastNames = loadValue("sharedNames", [currentPlayer()?.name]).map(
    (name) => savedPlayers().find((player) => player.name === name)?.name,
  );
  const suggestions = [];
  const optionForms = new Map(
    games.map(({ name }) => [name, loadedGame(name).options.createForm(draw)]),
  );
  let game = games.find(({ name }) => name === query.get("game")) ?? games[0];
  let size = clampSeats(game, lastNames.length);

  const seats = () => Array.from({ length: size }, (_, number) => ({ number }));
  const fixedOptions = () => loadedGame(game.name).options.ON_ONE_DEVICE;

  function choose(name, count) {
    game = games.find((other) => other.name === name);
    size = clampSeats(game, count);
    draw();
  }

  async function start() {
    const players = await playersFor(root.querySelectorAll("input[name^=player]"));
    const names = players.map(({ name }) => name);
    const own = fixedOptions() ?? optionForms.get(game.name).values(seats());
    const body = {
      game: game.name,
      seats: names.map((player) => ({ player })),
      options: { ...own, move_seconds: null, private: true },
    };
    const table = await post("/v1/games", body, { token: players[0].token });
    saveValue("sharedNames", names);
    saveSharedTable(table, players);
    navigate(gameLink(table.id));
  }

  function row(seat) {
    const { number } = seat;
    const input = nameInput({
      name: `player${number}`,
      value: lastNames[number],
      placeholder: (suggestions[number] ??= nameInput().placeholder),
      autocomplete: "off",
    });
    return h(
      "div.row.player-row",
      { key: number },
      field(`Player ${number + 1}`, input),
      optionForms.get(game.name).seatFields?.(seat),
    );
  }

  function draw() {
    patch(
      root,
      h(
        "form.panel.form",
        { onsubmit: submitHandler(start) },
        h("h1", null, "Pass and play"),
        h("p", null, "Take turns on this device. A cover hides the cards, and there is no clock."),
        radioGroup("Game", gameChoices(games), game.name, (name) => choose(name, size)),
        radioGroup("Players", seatChoices(game), size, (count) => choose(game.name, count)),
        h("div.seat-rows", null, seats().map(row)),
        h(
          "small",
          null,
          "The game is private, so it is in no public list, and nor are these names.",
        ),
        !fixedOptions() && optionForms.get(game.name).fields(),
        h("button.button.primary", null, "Deal the cards"),
      ),
    );
  }

  setTitle("Pass and play");
  draw();
}
