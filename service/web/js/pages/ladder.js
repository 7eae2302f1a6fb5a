// One ladder, kept up to date while it runs.

import { listGames } from "../api/games.js";
import { get, requestJson } from "../api/http.js";
import { poll } from "../api/polling.js";
import { gameLabel } from "../games/registry.js";
import { headToHead } from "../ladder/head-to-head.js";
import { ratingChart } from "../ladder/rating-chart.js";
import { standingsTable } from "../ladder/standings.js";
import { gameList, pagedGames } from "../lobby/game-list.js";
import { currentPlayer } from "../storage/players.js";
import { button, linkButton } from "../ui/buttons.js";
import { confirmDialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { pageHeading, section } from "../ui/layout.js";
import { replayLink, setTitle } from "../ui/links.js";
import { copyBox } from "../ui/sharing.js";
import { capitalize, countOf, formatDuration, joinWords } from "../ui/text.js";

const POLL_MS = 3000;

function waitingReason({ standings, players, wait_for_player: waitsForPlayer }) {
  const entered = standings.filter(({ status }) => status === "entered");
  if (entered.length < players)
    return `It needs ${countOf(players - entered.length, "more entrant")}.`;
  return (
    waitsForPlayer &&
    entered.every(({ kind }) => kind === "bot") &&
    "It is waiting for a player's bot."
  );
}

export async function ladderPage(root, { id, signal }) {
  const path = `/v1/ladders/${encodeURIComponent(id)}`;
  const finished = pagedGames(
    { ladder: id, status: "finished" },
    "No game has finished yet.",
    draw,
  );
  let ladder;
  let live = [];

  async function refresh() {
    ladder = await get(path);
    [{ games: live }] = await Promise.all([
      listGames({ ladder: id, status: "running", limit: 12 }),
      finished.refresh(),
    ]);
    draw();
  }

  async function confirmAndDelete(title, text, actionLabel, target) {
    if (!(await confirmDialog(title, text, actionLabel))) return;
    await requestJson("DELETE", target);
    await refresh();
  }
  const stop = () =>
    confirmAndDelete(
      "Stop this ladder?",
      "Games under way are played out and counted. It cannot be restarted.",
      "Stop it",
      path,
    );
  const remove = (name) =>
    confirmAndDelete(
      `Remove ${name}?`,
      "Its rating stays in the table, and it cannot enter again.",
      "Remove",
      `${path}/entries?${new URLSearchParams({ name })}`,
    );

  function draw() {
    if (signal.aborted) return;
    const {
      name,
      game,
      players,
      games,
      games_played: played,
      status,
      creator,
      allowed,
      uncounted,
    } = ladder;
    const isRunning = status === "running";
    const isCreator = isRunning && creator === currentPlayer()?.name;
    setTitle(name);
    patch(
      root,
      pageHeading(
        h("bdi", null, name),
        `${gameLabel(game).title} for ${players} · ${formatDuration(ladder.move_seconds)} a move · by ${creator}`,
        linkButton("CSV", `${path}/standings.csv`, { symbol: "download", download: "" }),
        isCreator && button("Stop", stop),
      ),
      section(
        "Standings",
        h(
          "label.progress",
          null,
          h(
            "span",
            null,
            `${capitalize(status)}: ${played} of ${countOf(games, "game")}. `,
            isRunning && waitingReason(ladder),
          ),
          h("progress", { max: games, value: played }),
        ),
        standingsTable(ladder, isCreator && remove),
      ),
      h(
        "div.lists.pairs",
        null,
        section("Rating over time", ratingChart(ladder)),
        section("Head to head", headToHead(ladder)),
      ),
      isRunning &&
        section(
          "Enter your bot",
          h(
            "p",
            null,
            "A bot is one Python function from a position to a move. ",
            allowed && `This ladder is only for ${joinWords(allowed) || "house bots"}.`,
          ),
          copyBox("Command", `roost bot mybot:play --url ${location.origin} --ladder ${ladder.id}`),
        ),
      (isRunning || live.length > 0) &&
        section("Live now", gameList(live, "No game is being played.")),
      section("Replays", finished.draw()),
      uncounted.length > 0 &&
        section(
          "Not counted",
          h(
            "ul.rulings",
            null,
            uncounted.map((entry) =>
              h(
                "li",
                null,
                h("a", { href: replayLink(entry.game) }, entry.game),
                `: ${entry.reason}`,
              ),
            ),
          ),
        ),
    );
  }

  await refresh();
  await poll(() => (ladder.status === "running" || live.length > 0) && refresh(), POLL_MS, signal);
}
