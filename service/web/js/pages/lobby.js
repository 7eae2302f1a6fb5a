// The front page: start a game against house bots, or find another table.

import { signInReminder } from "../account/backup.js";
import { ensurePlayer, nameInput, register } from "../account/sign-in.js";
import { listGames, myGames } from "../api/games.js";
import { get } from "../api/http.js";
import { poll } from "../api/polling.js";
import { botLevel } from "../games/house-bots.js";
import { botChoices, playableGames } from "../lobby/choices.js";
import { gameList, wasPlayed } from "../lobby/game-list.js";
import { gameTile, preferredBot, setPreferredBot } from "../lobby/game-tile.js";
import { searchLink } from "../search/filters.js";
import { currentPlayer } from "../storage/players.js";
import { art, henOf } from "../ui/art.js";
import { button, linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { field, radioGroup } from "../ui/fields.js";
import { showFieldError } from "../ui/forms.js";
import { section } from "../ui/layout.js";
import { navigate, setTitle } from "../ui/links.js";

const POLL_MS = 4000;
const ROWS = 6;

export default async function lobbyPage(root, { signal }) {
  const input = nameInput();
  const lists = h("div.lists");
  const reminder = h("div.stack");
  const drawReminder = () => patch(reminder, signInReminder(drawReminder));

  /** Register the name in the field, unless someone is signed in. Resolves to whether anyone is. */
  async function signIn() {
    if (!input.isConnected) return ensurePlayer();
    try {
      if (!currentPlayer()) await register(input);
      return true;
    } catch (error) {
      showFieldError(input, error);
      return false;
    }
  }

  /** Go to another page, and keep a name that was typed. */
  async function leaveFor(fragment) {
    if (!input.value.trim() || (await signIn())) navigate(fragment);
  }

  const refresh = async () => {
    const [mine, ...pages] = await Promise.all([
      myGames(),
      get("/v1/open-tables"),
      listGames({ status: "running", limit: 2 * ROWS }),
      listGames({ status: "finished", limit: 50 }),
    ]);
    const isSeatedAt = (id) => mine.some((own) => own.id === id && !own.isOnlyHosted);
    const [open, running, finished] = pages.map(({ games }) =>
      games.filter(({ id }) => !isSeatedAt(id)),
    );
    patch(
      lists,
      mine.length > 0 && h("div.wide", null, section("Your games", gameList(mine))),
      section(
        "Open tables",
        gameList(open, "Nobody is waiting."),
        button("Lay a table", () => leaveFor("#/new"), { symbol: "plus" }),
      ),
      section(
        "Live now",
        gameList(running.slice(0, ROWS), "All is quiet. Try an exhibition!"),
        linkButton("All live games", searchLink({ status: "running" })),
      ),
      section(
        "Finished",
        gameList(finished.filter(wasPlayed).slice(0, ROWS), "No game has finished yet."),
        linkButton("All replays", "#/replays"),
      ),
    );
  };

  setTitle("");
  const [games] = await Promise.all([playableGames(), refresh()]);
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
            botChoices(...games).map((bot) => [bot, botLevel(bot)]),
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
      games.map((game) => gameTile(game, signIn, leaveFor)),
    ),
    reminder,
    lists,
  );
  drawReminder();
  await poll(refresh, POLL_MS, signal);
}
