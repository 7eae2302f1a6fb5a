// The form that starts a ladder. It offers every game of the server: a ladder needs no board.

import { ensurePlayer } from "../account/sign-in.js";
import { post } from "../api/http.js";
import { serverGames } from "../api/rules.js";
import { clampSeats, gameChoices, seatChoices } from "../lobby/choices.js";
import { actionHandler } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { checkbox, field, radioGroup } from "../ui/fields.js";
import { ladderLink, navigate, setTitle } from "../ui/links.js";

export async function newLadderPage(root) {
  const games = await serverGames();
  const settings = { game: games[0].name, players: games[0].min_seats, wait_for_player: true };
  const excludedBots = new Set();
  const chosenGame = () => games.find(({ name }) => name === settings.game);
  const set = (name) => (value) => {
    settings[name] = value;
    settings.players = clampSeats(chosenGame(), settings.players);
    draw();
  };

  async function create({ target }) {
    const typed = Object.fromEntries(new FormData(target));
    const allowed = typed.allowed
      .split("\n")
      .map((name) => name.trim())
      .filter(Boolean);
    if (!(await ensurePlayer())) return;
    const ladder = await post("/v1/ladders", {
      ...settings,
      name: typed.title.trim(),
      games: Number(typed.games),
      move_seconds: Number(typed.seconds),
      bots: chosenGame().bots.filter((bot) => !excludedBots.has(bot)),
      ...(allowed.length && { allowed }),
    });
    navigate(ladderLink(ladder.id));
  }

  function draw() {
    const number = (name, value, max) =>
      h("input", { name, type: "number", min: 1, max, value, required: true });
    patch(
      root,
      h(
        "form.panel.form",
        { onsubmit: actionHandler(create) },
        h("h1", null, "Start a ladder"),
        field("Name", h("input", { name: "title", maxlength: 64, required: true })),
        radioGroup("Game", gameChoices(games), settings.game, set("game")),
        radioGroup("Seats a game", seatChoices(chosenGame()), settings.players, set("players")),
        h(
          "fieldset",
          null,
          h("legend", null, "House bots to enter"),
          h(
            "div.row",
            null,
            chosenGame().bots.map((bot) =>
              checkbox(bot, !excludedBots.has(bot), (on) =>
                on ? excludedBots.delete(bot) : excludedBots.add(bot),
              ),
            ),
          ),
        ),
        checkbox(
          "House bots play only while a player's bot is entered",
          settings.wait_for_player,
          set("wait_for_player"),
        ),
        h(
          "div.row",
          null,
          field("Games to play", number("games", 200, 10_000)),
          field("Seconds a move", number("seconds", 60, 604_800)),
        ),
        field(
          "Only for these players",
          h("textarea", { name: "allowed", rows: 2 }),
          "One name a line. Left empty, anyone may enter, and entrants could collude.",
        ),
        h("button.button.primary", null, "Start the ladder"),
      ),
    );
  }

  setTitle("Start a ladder");
  draw();
}
