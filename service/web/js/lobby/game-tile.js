// One game on the front page, with the buttons that start it.

import { card } from "../board/cards.js";
import { GAMES, loadGame } from "../games/registry.js";
import { showRules } from "../table/rules-dialog.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

/**
 * `offered` comes from `serverGames`. `start` takes the name of a function in house-games.js, and
 * `leaveFor` another page's address.
 */
export function gameTile(offered, start, leaveFor) {
  const game = GAMES.get(offered.name);
  const starting = (how) => () => start(how, offered);
  return h(
    "section.game-tile",
    { "aria-label": game.title },
    h(
      "div.fan",
      { "aria-hidden": true },
      game.cover.map((name) => card(name)),
    ),
    h("div", null, h("h2", null, game.title), h("p", null, game.summary)),
    button(`Play ${game.title}`, starting("play"), { variant: "primary", symbol: "play" }),
    h(
      "div.row",
      null,
      button("Learn to play", starting("learn"), {
        variant: "highlight",
        symbol: "bulb",
        title: "A short first game, with help",
      }),
      button("Quick match", () => leaveFor(`#/quick-match/${game.name}`, true), {
        title: "Play whoever else wants this game",
      }),
      button("With friends", () => leaveFor(`#/new?game=${game.name}`)),
      button("Pass and play", () => leaveFor(`#/pass-and-play?game=${game.name}`), {
        title: "Several players on this device",
      }),
      button("Exhibition", starting("exhibit"), { title: "Watch the house bots play each other" }),
      button("Rules", async () => showRules(await loadGame(game.name))),
    ),
  );
}
