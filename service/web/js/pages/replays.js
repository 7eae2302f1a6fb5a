// The search for games, and the place to drop a replay file.

import { get } from "../api/http.js";
import { loadModule } from "../api/modules.js";
import { poll } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { gamesWithNewRulings } from "../disputes/new-rulings.js";
import { GAMES, loadGame } from "../games/registry.js";
import { foundGames, pagedGames } from "../lobby/game-list.js";
import { apiQuery, readFilters } from "../search/filters.js";
import { searchForm } from "../search/form.js";
import { unknownNames, withApiNames } from "../search/names.js";
import { currentPlayer } from "../storage/players.js";
import { art } from "../ui/art.js";
import { actionHandler } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { pageHeading, section } from "../ui/layout.js";
import { setTitle } from "../ui/links.js";

const LIVE_POLL_MS = 4000;
const MOST_RULINGS_SHOWN = 5;

async function openReplayFile(files) {
  const chosen = [...files]; // a drop's files are gone once its event is over
  await (await loadModule(() => import("./replay-file.js"))).openReplayFile(chosen);
}

/** The summaries of the games that have a new ruling. They may be far down the player's list. */
async function loadRuled() {
  const ids = await gamesWithNewRulings();
  const newest = [...ids].slice(0, MOST_RULINGS_SHOWN);
  const games = await Promise.all(newest.map((id) => get(gamePath(id))));
  return { ids, games: games.map((game) => ({ ...game, hasNewRuling: true })) };
}

export default async function replaysPage(root, { query, signal }) {
  const filters = readFilters(query);
  const isFiltered = Object.keys(filters).length > 0;
  const isLive = filters.status === "running";
  const meant = await withApiNames(filters);
  const form = searchForm(filters, draw);
  let unknown = [];
  const listOf = (emptyText, options) =>
    pagedGames(apiQuery(meant), isFiltered ? "No game matches." : emptyText, draw, options);
  let ruled = { ids: new Set(), games: [] };
  const mark = (game) => ({ ...game, hasNewRuling: ruled.ids.has(game.id) });
  const everyone = listOf("No game has finished yet.");
  const mine = currentPlayer() && listOf("You have finished no game yet.", { isOwn: true, mark });
  const onchange = actionHandler(({ target }) =>
    openReplayFile(target.files).finally(() => {
      target.value = "";
    }),
  );
  const ondrop = actionHandler((event) => openReplayFile(event.dataTransfer.files));

  async function findRulings() {
    // The lists say when the server is out of reach, and a ruling stays new until it is seen.
    ruled = await loadRuled().catch(() => ruled);
    draw();
  }

  async function search() {
    await everyone.start();
    if (everyone.isEmpty()) unknown = await unknownNames(meant);
    draw();
  }

  function draw() {
    patch(
      root,
      pageHeading(
        isLive ? "Live now" : "Replays",
        !isLive && "Every card of every game, checked in your browser.",
      ),
      form.draw(),
      unknown.map((name) =>
        h("p.notice", { role: "status" }, `No player is called “${name}”. Check the spelling.`),
      ),
      !isFiltered && ruled.games.length > 0 && section("New rulings", foundGames(ruled.games)),
      mine && !(isFiltered && mine.isEmpty()) && section("Yours", mine.draw()),
      section("Everyone's", everyone.draw()),
      h(
        "label.drop",
        { ondrop, ondragover: (event) => event.preventDefault() },
        art("nest"),
        h(
          "span",
          null,
          h("strong", null, "Open a replay file"),
          "Choose one or drop it here, with its evidence file if you have that. ",
          "The replay is also sent to this server, which checks the moves.",
        ),
        h("input.visually-hidden", { type: "file", multiple: true, onchange }),
      ),
    );
  }

  setTitle("Replays");
  draw();
  // So that a file opens even if the connection is then lost.
  Promise.allSettled([import("./replay-file.js"), ...[...GAMES.keys()].map(loadGame)]);
  await Promise.all([search(), mine?.start(), form.start(), mine && findRulings()]);
  if (isLive)
    await poll(() => Promise.all([everyone.refresh(), mine?.refresh()]), LIVE_POLL_MS, signal);
}
