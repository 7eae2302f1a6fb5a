// The front page: start a game against house bots, or find another table.

import { signInReminder } from "../account/backup.js";
import {
  ensurePlayer,
  ownNameInput,
  register,
  shortForm,
  WHO_SEES_A_NAME,
} from "../account/sign-in.js";
import { listGames, myGames } from "../api/games.js";
import { get } from "../api/http.js";
import { loadModule } from "../api/modules.js";
import { poll } from "../api/polling.js";
import { botLevel } from "../games/house-bots.js";
import { GAMES } from "../games/registry.js";
import { botChoices, playableGames, preferredBot, setPreferredBot } from "../lobby/choices.js";
import { declinedTables } from "../lobby/declined.js";
import { gameList, wasPlayed } from "../lobby/game-list.js";
import { gameTile } from "../lobby/game-tile.js";
import { searchLink } from "../search/filters.js";
import { currentPlayer } from "../storage/players.js";
import { art, henOf } from "../ui/art.js";
import { button, linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { checkbox, radioGroup } from "../ui/fields.js";
import { showFieldError } from "../ui/forms.js";
import { section } from "../ui/layout.js";
import { gameLink, navigate, setTitle } from "../ui/links.js";

const POLL_MS = 4000;
const ROWS = 6;

let wasPublicAsGuest = false; // kept while signing up draws the page again

export default async function lobbyPage(root, { signal }) {
  const input = ownNameInput();
  const lists = h("div.lists");
  const notices = h("div.stack");
  const reminder = h("div.stack");
  const drawReminder = () => patch(reminder, signInReminder(drawReminder));
  const drawNotices = () => patch(notices, declined.draw());
  const declined = declinedTables(drawNotices);
  let isPublic = wasPublicAsGuest;
  wasPublicAsGuest = false;
  let isStarting = false;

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

  async function signUp() {
    await register(input);
    wasPublicAsGuest = isPublic;
    navigate();
  }

  /** Go to another page, and keep a name that was typed. */
  async function leaveFor(fragment, needsPlayer = false) {
    if (!(needsPlayer || input.value.trim()) || (await signIn())) navigate(fragment);
  }

  /** Start a game with house bots, unless one is on its way. */
  async function start(how, offered) {
    if (isStarting) return;
    isStarting = true;
    try {
      const starters = await loadModule(() => import("../lobby/house-games.js"));
      // These load while the table is made. If they fail, its page says so.
      Promise.allSettled([import("./game.js"), GAMES.get(offered.name).load()]);
      if (signal.aborted || !(await signIn())) return;
      navigate(gameLink((await starters[how](offered, isPublic)).id));
    } finally {
      isStarting = false;
    }
  }

  const setPublic = (checked) => {
    isPublic = checked;
  };

  const refresh = async () => {
    const [mine, ...pages] = await Promise.all([
      myGames(),
      get("/v1/open-tables"),
      listGames({ status: "running", limit: 2 * ROWS }),
      listGames({ status: "finished", limit: 50 }),
    ]);
    await declined.check(mine);
    drawNotices();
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
        gameList(running.slice(0, ROWS), "No public game is being played."),
        linkButton("All live games", searchLink({ status: "running" })),
      ),
      section(
        "Finished",
        gameList(finished.filter(wasPlayed).slice(0, ROWS), "No public game has finished yet."),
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
          !currentPlayer() && shortForm("Your name", input, "That's me", signUp, WHO_SEES_A_NAME),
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
    notices,
    h(
      "div.game-tiles",
      null,
      games.map((game) => gameTile(game, start, leaveFor)),
    ),
    checkbox("Let anyone watch my game against the bots", isPublic, setPublic),
    reminder,
    lists,
  );
  drawReminder();
  await poll(refresh, POLL_MS, signal);
}
