// The front page: start a game against house bots, or find another table.

import { nameInput, register } from "../account/sign-in.js";
import { listGames, myGames } from "../api/games.js";
import { poll } from "../api/polling.js";
import { botLevel, playableGames } from "../lobby/choices.js";
import { gameList } from "../lobby/game-list.js";
import { gameTile, preferredBot, setPreferredBot } from "../lobby/game-tile.js";
import { currentPlayer } from "../storage/players.js";
import { art, henOf } from "../ui/art.js";
import { linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { field, radioGroup } from "../ui/fields.js";
import { section } from "../ui/layout.js";
import { setTitle } from "../ui/links.js";

const POLL_MS = 4000;
const ROWS = 6;

export async function lobbyPage(root, { signal }) {
  const input = nameInput();
  const lists = h("div.lists");
  const signIn = () => currentPlayer() ?? register(input);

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

  setTitle("");
  const [games] = await Promise.all([playableGames(), refresh()]);
  const bots = [...new Set(games.flatMap((game) => game.bots))];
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
          currentPlayer()
            ? ["Hello, ", h("bdi", null, currentPlayer().name), "!"]
            : "Come and play in the yard",
        ),
        h("p", null, "Two card games of hens, eggs and foxes."),
        h(
          "div.row",
          null,
          !currentPlayer() && field("Your name", input),
          radioGroup(
            "The bots are",
            bots.map((bot) => [bot, botLevel(bot)]),
            preferredBot(),
            setPreferredBot,
          ),
        ),
      ),
      h("div.flock", { "aria-hidden": true }, art("rooster"), henOf(0), art("chick"), art("chick")),
    ),
    h(
      "div.game-tiles",
      null,
      games.map((game) => gameTile(game, signIn)),
    ),
    lists,
  );
  await poll(refresh, POLL_MS, signal);
}
