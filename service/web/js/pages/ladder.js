// One ladder, kept up to date while it runs.

import { listGames } from "../api/games.js";
import { call, get, poll } from "../api/http.js";
import { me } from "../api/memory.js";
import { GAMES } from "../games/index.js";
import { headToHead, ratingChart, standingsTable } from "../ladder/tables.js";
import { gameList, pagedGames } from "../lobby/game-list.js";
import { button, linkButton, pageHeading, section } from "../ui/controls.js";
import { confirmed, copyBox } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { entitle, replayLink } from "../ui/links.js";
import { capital, counted, duration, listed } from "../ui/words.js";

const POLL_MS = 3000;

function holdUp({ standings, players, wait_for_player: waitsForPlayer }) {
  const entered = standings.filter(({ status }) => status === "entered");
  if (entered.length < players)
    return `It needs ${counted(players - entered.length, "more entrant")}.`;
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

  async function undo(title, text, deed, target) {
    if (!(await confirmed(title, text, deed))) return;
    await call("DELETE", target);
    await refresh();
  }
  const stop = () =>
    undo(
      "Stop this ladder?",
      "Games under way are played out and counted. It cannot be restarted.",
      "Stop it",
      path,
    );
  const remove = (name) =>
    undo(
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
    const isHost = isRunning && creator === me()?.name;
    entitle(name);
    patch(
      root,
      pageHeading(
        h("bdi", null, name),
        `${GAMES.get(game).title} for ${players} · ${duration(ladder.move_seconds)} a move · by ${creator}`,
        linkButton("CSV", `${path}/standings.csv`, { symbol: "download", download: "" }),
        isHost && button("Stop", stop),
      ),
      section(
        "Standings",
        h(
          "label.progress",
          null,
          h(
            "span",
            null,
            `${capital(status)}: ${played} of ${counted(games, "game")}. `,
            isRunning && holdUp(ladder),
          ),
          h("progress", { max: games, value: played }),
        ),
        standingsTable(ladder, isHost && remove),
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
            allowed && `This ladder is only for ${listed(allowed) || "house bots"}.`,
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
