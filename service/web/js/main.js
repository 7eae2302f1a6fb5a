// Shows the page that the address's fragment names.

import { pause, Refusal } from "./api/http.js";
import { newLadderPage } from "./ladder/form.js";
import { drawAccount } from "./lobby/account.js";
import { gamePage } from "./pages/game.js";
import { ladderPage } from "./pages/ladder.js";
import { laddersPage } from "./pages/ladders.js";
import { lobbyPage } from "./pages/lobby.js";
import { newTablePage } from "./pages/new-table.js";
import { replayPage } from "./pages/replay.js";
import { filePage, replaysPage } from "./pages/replays.js";
import { art, loadArt } from "./ui/art.js";
import { button, linkButton } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { entitle, go } from "./ui/links.js";
import { capital } from "./ui/words.js";

const RETRY_SECONDS = 3;
const NOT_FOUND = "There is nothing at this address. A private table needs its whole invite link.";

// By name: the page, and the entry of the menu that it belongs under.
const PAGES = new Map([
  ["", [lobbyPage, "#/"]],
  ["new", [newTablePage, "#/"]],
  ["game", [gamePage, "#/"]],
  ["ladders", [laddersPage, "#/ladders"]],
  ["ladder", [ladderPage, "#/ladders"]],
  ["new-ladder", [newLadderPage, "#/ladders"]],
  ["replays", [replaysPage, "#/replays"]],
  ["replay", [replayPage, "#/replays"]],
  ["file", [filePage, "#/replays"]],
]);

let visit = null;

/** End all that the last page had going: its stream, its timers and its polls. */
function nextVisit() {
  visit?.abort();
  visit = new AbortController();
  return visit.signal;
}

async function route() {
  const [, name, id, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^/?]*)[^?]*\??(.*)$/);
  const [page, entry] = PAGES.get(name) ?? [];
  const main = document.querySelector("main");
  const root = h("div.page");
  if (visit) main.focus({ preventScroll: true });
  const signal = nextVisit();
  for (const box of document.querySelectorAll("dialog")) box.close();
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === entry ? "page" : "false");
  }
  main.replaceChildren(root);
  scrollTo(0, 0);
  try {
    if (!page || (!id && ["game", "replay", "ladder"].includes(name)))
      throw new Refusal("not_found", "there is no such page");
    await page(root, { id, query: new URLSearchParams(search), signal });
  } catch (error) {
    if (!signal.aborted) await showFailure(root, error, nextVisit());
  }
}

async function showFailure(root, error, signal) {
  const isLost = error.code === "not_found";
  if (!(error instanceof Refusal)) console.error(error);
  entitle(isLost ? "Not found" : "Trouble");
  root.replaceChildren(
    h(
      "section.panel.form.lost",
      null,
      art(isLost ? "fox" : "storm"),
      h("h1", null, isLost ? "The fox got here first" : "Trouble in the yard"),
      h("p", null, isLost ? NOT_FOUND : `${capital(error.message)}.`),
      h(
        "div.row",
        null,
        linkButton("Back to the yard", "#/", { look: "primary" }),
        !isLost && button("Try again", () => go()),
      ),
    ),
  );
  if (!error.isPassing) return;
  await pause(Math.max(error.retryAfter, RETRY_SECONDS) * 1000, signal);
  if (!signal.aborted) go();
}

addEventListener("hashchange", route);
addEventListener("playerchange", drawAccount);
await loadArt();
drawAccount();
route();
