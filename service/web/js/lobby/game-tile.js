// One game on the front page, with the buttons that start it.

import { loadModule } from "../api/modules.js";
import { card } from "../board/cards.js";
import { GAMES, loadGame } from "../games/registry.js";
import { loadValue, saveValue } from "../storage/local.js";
import { currentPlayer } from "../storage/players.js";
import { showRules } from "../table/rules-dialog.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { gameLink, navigate } from "../ui/links.js";
import { availableBot, clampSeats } from "./choices.js";

// Long enough for a child to think, but a forgotten game still ends.
const MOVE_SECONDS = 300;

const createTable = async (game, seats, options, seat) =>
  (await loadModule(() => import("./create-table.js"))).createTable(game, seats, options, seat);

export const preferredBot = () => loadValue("bot", "heuristic");
export const setPreferredBot = (bot) => saveValue("bot", bot);

/**
 * `offered` comes from `serverGames`. A table is created only if `signIn` resolves to true.
 * `leaveFor` opens another page.
 */
export function gameTile(offered, signIn, leaveFor) {
  const game = GAMES.get(offered.name);

  async function playAgainstBots() {
    if (!(await signIn())) return;
    const bot = availableBot(offered, preferredBot());
    const seats = [{ player: currentPlayer().name }, ...Array(game.defaultSeats - 1).fill({ bot })];
    const table = await createTable(game.name, seats, { move_seconds: MOVE_SECONDS }, 0);
    navigate(gameLink(table.id));
  }

  async function quickMatch() {
    if (await signIn()) navigate(`#/quick-match/${game.name}`);
  }

  async function watchBots() {
    if (!(await signIn())) return;
    const { bots } = offered;
    const length = clampSeats(offered, bots.length);
    const seats = Array.from({ length }, (_, seat) => ({ bot: bots[seat % bots.length] }));
    const table = await createTable(game.name, seats, {});
    navigate(gameLink(table.id));
  }

  return h(
    "section.game-tile",
    { "aria-label": game.title },
    h(
      "div.fan",
      { "aria-hidden": true },
      game.cover.map((name) => card(name)),
    ),
    h("div.game-summary", null, h("h2", null, game.title), h("p", null, game.summary)),
    button(`Play ${game.title}`, playAgainstBots, { variant: "primary", symbol: "play" }),
    h(
      "div.row",
      null,
      button("Quick match", quickMatch, { title: "Play whoever else wants this game" }),
      button("With friends", () => leaveFor(`#/new?game=${game.name}`)),
      button("Pass and play", () => leaveFor(`#/pass-and-play?game=${game.name}`), {
        title: "Several players on this device",
      }),
      button("Exhibition", watchBots, { title: "Watch the house bots play each other" }),
      button("Rules", async () => showRules(await loadGame(game.name))),
    ),
  );
}
