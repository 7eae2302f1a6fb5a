// Waiting for whoever else wants the same game.

import { ensurePlayer } from "../account/sign-in.js";
import { get, post, requestJson } from "../api/http.js";
import { poll, sleep } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { joinTable } from "../evidence/signed-requests.js";
import { botName } from "../games/house-bots.js";
import { availableBot, playableGames, preferredBot } from "../lobby/choices.js";
import { play } from "../lobby/house-games.js";
import { art } from "../ui/art.js";
import { button } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { gameLink, setTitle } from "../ui/links.js";
import { toast } from "../ui/toast.js";

const PATH = "/v1/quick-match";
const ASK_MS = 1000;
const LEAVE_WITHIN_MS = 1500;

export default async function quickMatchPage(root, { id, signal }) {
  const games = await playableGames();
  const game = games.find(({ name }) => name === id) ?? games[0];
  const bot = availableBot(game, preferredBot());
  // The address is replaced, so that Back does not ask for another match.
  const leaveFor = (fragment) => signal.aborted || location.replace(fragment);
  const withdrawal = (options) => requestJson("DELETE", `${PATH}?game=${game.name}`, options);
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
      if (signal.aborted) toast("a quick match began as you left; it is under Your games");
      leaveFor(gameLink(table.id));
    }
    return isOver;
  }

  async function ask() {
    // A game that has started may be over already, and to ask then would begin a new wait.
    if (table) table = await get(gamePath(table.id));
    if (openIfStarted() || signal.aborted) return;
    const answer = await post(PATH, { game: game.name });
    table = answer.table;
    isHouseOffered ||= answer.house_offered;
    draw();
    if (table?.you === null) {
      await joinTable(table.id).catch((error) => {
        if (error.code !== "not_running") throw error; // or else the partner has cancelled
      });
      table = await get(gamePath(table.id));
    }
    openIfStarted();
  }

  async function withdraw() {
    ({ table } = await withdrawal());
    openIfStarted();
  }

  /** Leave, even if the server is out of reach. It stops counting on the player by itself. */
  async function stop() {
    const end = () => withdraw().finally(() => (isOver = true));
    await Promise.race([inTurn(end).catch(() => {}), sleep(LEAVE_WITHIN_MS)]);
    if (!table?.view) leaveFor("#/");
  }

  async function playTheHouse() {
    await withdraw();
    if (isOver || signal.aborted) return;
    const { id: tableId } = await play(game, false, 2);
    isOver = true;
    leaveFor(gameLink(tableId));
  }

  function draw() {
    // A partner may have gone since they last asked, so nobody is found until the game starts.
    const detail = table
      ? " Waiting for one to sit down."
      : isHouseOffered && " Nobody has come yet.";
    patch(
      root,
      h(
        "section.panel.form.waiting-room",
        null,
        h("h1", null, `Quick match: ${game.title}`),
        art("hen"),
        h("p", { role: "status" }, "Looking for another player…", detail),
        h(
          "small",
          null,
          "A game with another player is public: anyone can watch it, and see your name.",
        ),
        button("Stop looking", stop),
        isHouseOffered &&
          button(`Play the ${botName(bot)} instead`, () => inTurn(playTheHouse), {
            variant: "primary",
          }),
      ),
    );
  }

  setTitle("Quick match");
  if (!(await ensurePlayer())) return leaveFor("#/");
  if (signal.aborted) return;
  signal.addEventListener("abort", () => inTurn(withdraw).catch(() => {}));
  const onClosing = () => isOver || withdrawal({ keepalive: true }).catch(() => {});
  addEventListener("pagehide", onClosing, { signal });
  draw();
  await inTurn(ask);
  await poll(() => inTurn(ask), ASK_MS, signal);
}
