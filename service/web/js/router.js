// Shows the page that the URL's fragment names.

import { loadAliases } from "./api/aliases.js";
import { ApiError } from "./api/errors.js";
import { channelPage } from "./pages/channel.js";
import { showError } from "./pages/error.js";
import { gamePage } from "./pages/game.js";
import { ladderPage } from "./pages/ladder.js";
import { laddersPage } from "./pages/ladders.js";
import { lobbyPage } from "./pages/lobby.js";
import { newLadderPage } from "./pages/new-ladder.js";
import { newTablePage } from "./pages/new-table.js";
import { passAndPlayPage } from "./pages/pass-and-play.js";
import { playerPage } from "./pages/player.js";
import { quickMatchPage } from "./pages/quick-match.js";
import { replayFilePage } from "./pages/replay-file.js";
import { replayPage } from "./pages/replay.js";
import { replaysPage } from "./pages/replays.js";
import { h } from "./ui/dom.js";
import { beginVisit, restoreScroll } from "./ui/visits.js";

// For each page name: the function that draws it, and the menu link to highlight.
const PAGES = new Map([
  ["", [lobbyPage, "#/"]],
  ["new", [newTablePage, "#/"]],
  ["quick-match", [quickMatchPage, "#/"]],
  ["pass-and-play", [passAndPlayPage, "#/"]],
  ["game", [gamePage, "#/"]],
  ["ladders", [laddersPage, "#/ladders"]],
  ["ladder", [ladderPage, "#/ladders"]],
  ["channel", [channelPage, "#/ladders"]],
  ["new-ladder", [newLadderPage, "#/ladders"]],
  ["replays", [replaysPage, "#/replays"]],
  ["replay", [replayPage, "#/replays"]],
  ["player", [playerPage, "#/replays"]],
  ["file", [replayFilePage, "#/replays"]],
]);

// These pages read names from signed logs, in which the server cannot hide a banned one.
const PAGES_FROM_LOGS = new Set(["game", "channel", "replay", "file"]);

let pageController = null;

/**
 * Stop the previous page's stream, timers and polls. Returns the abort signal for the next page.
 */
function resetPageSignal() {
  pageController?.abort();
  pageController = new AbortController();
  return pageController.signal;
}

export async function route() {
  const [, name, id, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^/?]*)[^?]*\??(.*)$/);
  const [page, menuLink] = PAGES.get(name) ?? [];
  const main = document.querySelector("main");
  const root = h("div.page");
  if (pageController) main.focus({ preventScroll: true });
  const signal = resetPageSignal();
  for (const box of document.querySelectorAll("dialog")) box.close();
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === menuLink ? "page" : "false");
  }
  beginVisit();
  main.replaceChildren(root);
  restoreScroll(root, signal);
  try {
    if (!page || (!id && ["game", "replay", "ladder", "channel"].includes(name)))
      throw new ApiError("not_found", "there is no such page");
    if (PAGES_FROM_LOGS.has(name)) await loadAliases();
    if (signal.aborted) return;
    await page(root, { id, query: new URLSearchParams(search), signal });
  } catch (error) {
    if (!signal.aborted) await showError(root, error, resetPageSignal());
  }
}
