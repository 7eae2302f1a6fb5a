// The front page: a game against the house at one click, and the tables of everyone else.

import { layTable, listGames, myGames } from "../api/games.js";
import { poll } from "../api/http.js";
import { me, recall, remember } from "../api/memory.js";
import { GAMES, HOUSE_BOTS } from "../games/index.js";
import { nameInput, register } from "../lobby/account.js";
import { gameList } from "../lobby/game-list.js";
import { card } from "../table/cards.js";
import { showRules } from "../table/rulebook.js";
import { art, henOf } from "../ui/art.js";
import { button, field, linkButton, section, segments } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { entitle, gameLink, go } from "../ui/links.js";

const POLL_MS = 4000;
const ROWS = 6;
// Long enough for a child to think, yet a forgotten game still ends.
const MOVE_SECONDS = 300;

export async function lobbyPage(root, { signal }) {
  const input = nameInput();
  const lists = h("div.lists");
  const level = () => recall("bot", "heuristic");

  const play = async (game) => {
    if (!me()) await register(input);
    const seats = [{ player: me().name }, ...Array(game.usualSeats - 1).fill({ bot: level() })];
    go(gameLink((await layTable(game.name, seats, { move_seconds: MOVE_SECONDS }, 0)).id));
  };
  const exhibit = async (game) => {
    if (!me()) await register(input);
    go(
      gameLink(
        (
          await layTable(
            game.name,
            [...HOUSE_BOTS.keys()].map((bot) => ({ bot })),
            {},
          )
        ).id,
      ),
    );
  };

  const offer = (game) =>
    h(
      "section.offer",
      { "aria-label": game.title },
      h(
        "div.fan",
        { "aria-hidden": true },
        game.cover.map((name) => card(name)),
      ),
      h("div.pitch", null, h("h2", null, game.title), h("p", null, game.pitch)),
      button(`Play ${game.title}`, () => play(game), { look: "primary", symbol: "play" }),
      h(
        "div.row",
        null,
        linkButton("With friends", `#/new?game=${game.name}`),
        button("Exhibition", () => exhibit(game), {
          title: "Watch the house bots play each other",
        }),
        button("Rules", () => showRules(game)),
      ),
    );

  const refresh = async () => {
    const [mine, ...pages] = await Promise.all([
      myGames(),
      ...["waiting", "running", "finished"].map((status) =>
        listGames({ status, limit: status === "waiting" ? 50 : 2 * ROWS }),
      ),
    ]);
    const [waiting, running, finished] = pages.map(({ games }) =>
      games.filter(({ id }) => !mine.some((own) => own.id === id)),
    );
    const open = waiting.filter(({ seats }) => seats.some(({ kind }) => kind === "open"));
    patch(
      lists,
      mine.length > 0 && h("div.wide", null, section("Your games", gameList(mine))),
      section(
        "Open tables",
        gameList(open, "Nobody is waiting."),
        linkButton("Lay a table", "#/new", { symbol: "plus" }),
      ),
      section("Live now", gameList(running.slice(0, ROWS), "All is quiet. Try an exhibition!")),
      section(
        "Finished",
        gameList(finished.slice(0, ROWS), "No game has finished yet."),
        linkButton("All replays", "#/replays"),
      ),
    );
  };

  entitle("");
  await refresh();
  root.append(
    h(
      "section.hero",
      null,
      h(
        "div.welcome",
        null,
        h(
          "h1",
          null,
          me() ? ["Hello, ", h("bdi", null, me().name), "!"] : "Come and play in the yard",
        ),
        h("p", null, "Two card games of hens, eggs and foxes."),
        h(
          "div.row",
          null,
          !me() && field("Your name", input),
          segments("The bots are", [...HOUSE_BOTS], level(), (bot) => remember("bot", bot)),
        ),
      ),
      h("div.flock", { "aria-hidden": true }, art("rooster"), henOf(0), art("chick"), art("chick")),
    ),
    h("div.offers", null, [...GAMES.values()].map(offer)),
    lists,
  );
  await poll(refresh, POLL_MS, signal);
}
