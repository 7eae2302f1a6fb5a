// One ladder, kept up to date.

import { listGames } from "../api/games.js";
import { get } from "../api/http.js";
import { poll } from "../api/polling.js";
import { ladderPath } from "../api/urls.js";
import { formatDuration } from "../common/text.js";
import { gameLabel } from "../games/registry.js";
import { enteringPanel } from "../ladder/entering.js";
import { ladderFiles } from "../ladder/files.js";
import { progressText } from "../ladder/format.js";
import { headToHead } from "../ladder/head-to-head.js";
import { hostActions } from "../ladder/hosting.js";
import { ratingChart } from "../ladder/rating-chart.js";
import { hostDisputes, rulingsPanel, uncountedPanel } from "../ladder/rulings.js";
import { standingsTable } from "../ladder/standings.js";
import { submissionsPanel } from "../ladder/submissions.js";
import { termTags, waitingReason } from "../ladder/terms.js";
import { gameList, pagedGames } from "../lobby/game-list.js";
import { searchLink } from "../search/filters.js";
import { currentPlayer } from "../storage/players.js";
import { linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { pageHeading, section } from "../ui/layout.js";
import { channelLink, setTitle } from "../ui/links.js";
import { remote } from "../ui/remote.js";

const POLL_MS = 3000;
const DISPUTES_POLL_MS = 10_000;
const RULINGS_POLL_MS = 20_000;

/** A stopped ladder goes on changing until the last of its games has been counted. */
const isActive = ({ status, playing }) => status === "running" || playing.length > 0;

function progress(ladder) {
  return h(
    "label.progress",
    null,
    h("span", null, `${progressText(ladder)}. `, waitingReason(ladder)),
    !ladder.unlimited && h("progress", { max: ladder.games, value: ladder.games_played }),
  );
}

export default async function ladderPage(root, { id, signal }) {
  const path = ladderPath(id);
  const query = { ladder: id, status: "finished" };
  const finished = pagedGames(query, "No game has finished yet.", draw);
  const rulings = remote(() => get(`${path}/rulings`), draw);
  const host = hostActions(path, refresh);
  const disputes = hostDisputes(path, draw, refreshAll);
  const submissions = submissionsPanel(path, draw);
  const files = ladderFiles(path);
  let ladder = null;
  let live = [];
  let readsBegun = 0;
  let readShown = 0;

  async function refresh() {
    const number = ++readsBegun;
    const read = await get(path);
    // The lists are read after the ladder, so that they are complete when it says that it is over.
    const [{ games }] = await Promise.all([
      listGames({ ladder: id, status: "running", limit: 12 }),
      finished.refresh(),
      read.hosted && submissions.refresh(),
    ]);
    // Answers can overtake each other.
    if (number > readShown) [ladder, live, readShown] = [read, games, number];
    draw();
  }

  function refreshAll() {
    return Promise.all([refresh(), rulings.refresh()]);
  }

  const isHost = () => ladder.creator === currentPlayer()?.name;

  function draw() {
    if (signal.aborted || !ladder) return;
    const { name, game, players, creator } = ladder;
    const isRunning = ladder.status === "running";
    const canChange = isRunning && isHost();
    setTitle(name);
    patch(
      root,
      pageHeading(
        h("bdi", null, name),
        `${gameLabel(game).title} for ${players} · ${formatDuration(ladder.move_seconds)} a move · by ${creator}`,
        linkButton("Watch", channelLink(id), { variant: "primary", symbol: "eye" }),
        ...(canChange ? host.buttons(ladder) : []),
      ),
      isHost() && disputes.reminder(),
      section(
        "Standings",
        termTags(ladder),
        progress(ladder),
        standingsTable(ladder, canChange && host.remove),
        files(ladder, isHost()),
      ),
      ladder.hosted && submissions.draw(ladder, isHost()),
      section("Head to head", headToHead(ladder)),
      h("div.pairs", null, section("Running rating", ratingChart(ladder))),
      isRunning && !ladder.hosted && enteringPanel(ladder),
      isActive(ladder) &&
        section(
          "Live now",
          gameList(live, "No game is being played."),
          linkButton("All live games", searchLink({ ladder: id, status: "running" })),
        ),
      section("Replays", finished.draw(), linkButton("Search them", searchLink({ ladder: id }))),
      isHost() && disputes.draw(ladder),
      rulings.draw((answer) => rulingsPanel(answer.rulings)),
      uncountedPanel(ladder),
    );
  }

  await refreshAll();
  if (isHost()) disputes.start();
  await Promise.all([
    poll(() => isActive(ladder) && refresh(), POLL_MS, signal),
    poll(() => isHost() && disputes.start(), DISPUTES_POLL_MS, signal),
    // A ruling can void a game long after the end.
    poll(refreshAll, RULINGS_POLL_MS, signal),
  ]);
}
