// Shows the page that the URL's fragment names.

import { ApiError } from "./api/errors.js";
import { loadModule } from "./api/modules.js";
import { beginPage } from "./common/page.js";
import { showError } from "./pages/error.js";
import { loadArt } from "./ui/art.js";
import { h } from "./ui/dom.js";
import { loadStyles } from "./ui/styles.js";
import { beginVisit, restoreScroll } from "./ui/visits.js";

const TABLE = ["board", "table", "hand-controls", "replay", "evidence"];
const REPLAY = [...TABLE, "chart", "analysis", "finding"];
const LADDER = ["ladder", "chart", "replay", "finding"];

const page = (load, menuLink, styles = []) => ({ load, menuLink, styles });

// For each page name: its module, the menu link to highlight, and its stylesheets.
const PAGES = new Map([
  ["", page(() => import("./pages/lobby.js"), "#/")],
  ["new", page(() => import("./pages/new-table.js"), "#/", ["new-table"])],
  ["quick-match", page(() => import("./pages/quick-match.js"), "#/", ["finding"])],
  [
    "pass-and-play",
    page(() => import("./pages/pass-and-play.js"), "#/", ["new-table", "pass-and-play"]),
  ],
  ["game", page(() => import("./pages/game.js"), "#/", [...TABLE, "pass-and-play"])],
  ["ladders", page(() => import("./pages/ladders.js"), "#/ladders", ["ladder"])],
  ["ladder", page(() => import("./pages/ladder.js"), "#/ladders", LADDER)],
  ["channel", page(() => import("./pages/channel.js"), "#/ladders", [...REPLAY, "ladder"])],
  ["new-ladder", page(() => import("./pages/new-ladder.js"), "#/ladders", ["ladder"])],
  ["replays", page(() => import("./pages/replays.js"), "#/replays", REPLAY)],
  ["replay", page(() => import("./pages/replay.js"), "#/replays", REPLAY)],
  ["player", page(() => import("./pages/player.js"), "#/replays", ["finding"])],
  ["file", page(() => import("./pages/replay-file.js"), "#/replays", REPLAY)],
]);

let isFirstPage = true;

export async function route() {
  const [, name, id, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^/?]*)[^?]*\??(.*)$/);
  const { load, menuLink, styles } = PAGES.get(name) ?? {};
  const main = document.querySelector("main");
  const root = h("div.page");
  if (!isFirstPage) main.focus({ preventScroll: true });
  isFirstPage = false;
  const signal = beginPage();
  for (const box of document.querySelectorAll("dialog")) box.close();
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === menuLink ? "page" : "false");
  }
  beginVisit();
  main.replaceChildren(root);
  restoreScroll(root, signal);
  try {
    if (!load || (!id && ["game", "replay", "ladder", "channel"].includes(name)))
      throw new ApiError("not_found", "there is no such page");
    const [module] = await Promise.all([loadModule(load), loadStyles(styles), loadArt()]);
    if (signal.aborted) return;
    await module.default(root, { id, query: new URLSearchParams(search), signal });
  } catch (error) {
    loadArt();
    if (!signal.aborted) await showError(root, error, name, beginPage());
  }
}
