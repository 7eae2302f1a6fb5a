// The chart of each seat's score during a replay.

import { loadedGame } from "../games/registry.js";
import { seatNames } from "../table/names.js";
import { snapshotFor } from "../table/snapshot.js";
import { lineChart } from "../ui/chart.js";
import { section } from "../ui/layout.js";

/** By seat, the score at each event that changed it. */
export function scoreSeries(tables) {
  const last = tables.at(-1);
  const game = loadedGame(last.game);
  const series = seatNames(last.seats).map((name) => ({ name, points: [[1, 0]] }));
  for (const table of tables.filter(({ state }) => state)) {
    const { view } = snapshotFor({ ...table, awaiting: [] }, null);
    series.forEach(({ points }, seat) => {
      const score = game.score(view, seat);
      const isNew = score !== points.at(-1)[1] || table === last;
      if (isNew && Number.isSafeInteger(score)) points.push([table.seq, score]);
    });
  }
  return series;
}

/** The chart of `scores` from `scoreSeries`, with a cursor at the event that `playback` shows. */
export function scoreChart(game, scores, lastSeq, playback) {
  const valueNow = ({ points }) => points.findLast(([seq]) => seq <= playback.seq)[1];
  return section(
    `${game.scoreName} over time`,
    lineChart({
      label: `${game.scoreName} of each seat, event by event`,
      series: scores.map((series) => ({ ...series, value: valueNow(series) })),
      span: [1, lastSeq],
      ends: ["start", "end"],
      stepped: true,
      cursor: playback.seq,
      pick: playback.seek,
    }),
  );
}
