// Waiting for whoever else wants the same game.

import { ensurePlayer } from "../account/sign-in.js";
import { get, post, requestJson } from "../api/http.js";
import { poll } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { joinTable } from "../evidence/signed-requests.js";
import { botName } from "../games/house-bots.js";
import { availableBot, playableGames } from "../lobby/choices.js";
import { preferredBot } from "../lobby/game-tile.js";
import { art } from "../ui/art.js";
import { button } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { gameLink, setTitle } from "../ui/links.js";

const PATH = "/v1/quick-match";
const ASK_MS = 1000;

export default async function quickMatchPage(root, { id, signal }) {
  const games = await playableGames();
  const game = games.find(({ name }) => name === id) ?? games[0];
  const bot = availableBot(game, preferredBot());
  // The address is replaced, so that Back does not ask for another match.
  const leaveFor = (fragment) => signal.aborted || location.replace(fragment);
  let table = null;
  let isHouseOffered = false;
  let isOver = false;
  let lastTask = Promise.resolve();

  /** Run `task` after those before it, so that no question can overtake a cancellation. */
  function inTurn(task) {
    lastTask = lastTask.catch(() => {}).then(() => isOver || task());
    return lastTask;
  }

  function openIfStarted() {
    if (table?.view) {
      isOver = true;
      leaveFor(gameLink(table.id));
    }
    return isOver;
  }

  async function ask(house) {
    // A game that has started may be over already, and to ask then would begin a new wait.
    if (table) table = await get(gamePath(table.id));
    if (openIfStarted()) return;
    const answer = await post(PATH, { game: game.name, house });
    table = answer.table;
    isHouseOffered ||= answer.house_offered;
    draw();
    if (table?.you === null && !signal.aborted) {
      await joinTable(table.id).catch((error) => {
        if (error.code !== "not_running") throw error; // or else the partner has cancelled
      });
      table = await get(gamePath(table.id));
    }
    openIfStarted();
  }

  async function withdraw() {
    ({ table } = await requestJson("DELETE", `${PATH}?game=${game.name}`));
    if (!openIfStarted()) leaveFor("#/");
    isOver = true;
  }

  function draw() {
    const status = table ? "Found one! Taking your seats…" : "Looking for another player…";
    patch(
      root,
      h(
        "section.panel.form.waiting-room",
        null,
        h("h1", null, `Quick match: ${game.title}`),
        art("hen"),
        h("p", { role: "status" }, status, isHouseOffered && !table && " Nobody has come yet."),
        button("Stop looking", () => inTurn(withdraw)),
        isHouseOffered &&
          button(`Play the ${botName(bot)} instead`, !table && (() => inTurn(() => ask(bot))), {
            variant: "primary",
          }),
      ),
    );
  }

  setTitle("Quick match");
  if (!(await ensurePlayer())) return leaveFor("#/");
  if (signal.aborted) return;
  // If this fails, the server stops counting on the player after a few seconds.
  signal.addEventListener("abort", () => inTurn(withdraw).catch(() => {}));
  draw();
  await inTurn(ask);
  await poll(() => inTurn(ask), ASK_MS, signal);
}
