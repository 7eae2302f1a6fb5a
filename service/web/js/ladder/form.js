// Starting a ladder.

import { post } from "../api/http.js";
import { GAME_CHOICES, GAMES, HOUSE_BOTS, seatChoices } from "../games/index.js";
import { needPlayer } from "../lobby/account.js";
import { attempt, checkbox, field, segments } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { entitle, go, ladderLink } from "../ui/links.js";

export function newLadderPage(root) {
  const bots = new Set(HOUSE_BOTS.keys());
  const terms = { game: "piou-piou", players: 2, wait_for_player: true };
  const set = (name) => (value) => {
    terms[name] = value;
    terms.players = Math.min(terms.players, GAMES.get(terms.game).mostSeats);
    draw();
  };

  async function create({ target }) {
    const typed = Object.fromEntries(new FormData(target));
    const allowed = typed.allowed
      .split("\n")
      .map((name) => name.trim())
      .filter(Boolean);
    if (!(await needPlayer())) return;
    const ladder = await post("/v1/ladders", {
      ...terms,
      name: typed.title.trim(),
      games: Number(typed.games),
      move_seconds: Number(typed.seconds),
      bots: [...bots],
      ...(allowed.length && { allowed }),
    });
    go(ladderLink(ladder.id));
  }

  function draw() {
    const number = (name, value, max) =>
      h("input", { name, type: "number", min: 1, max, value, required: true });
    patch(
      root,
      h(
        "form.panel.form",
        { onsubmit: attempt(create) },
        h("h1", null, "Start a ladder"),
        field("Name", h("input", { name: "title", maxlength: 64, required: true })),
        segments("Game", GAME_CHOICES, terms.game, set("game")),
        segments("Seats a game", seatChoices(terms.game), terms.players, set("players")),
        h(
          "fieldset",
          null,
          h("legend", null, "House bots to enter"),
          h(
            "div.row",
            null,
            [...HOUSE_BOTS.keys()].map((bot) =>
              checkbox(bot, bots.has(bot), (on) => (on ? bots.add(bot) : bots.delete(bot))),
            ),
          ),
        ),
        checkbox(
          "House bots play only while a player's bot is entered",
          terms.wait_for_player,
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

  entitle("Start a ladder");
  draw();
}
