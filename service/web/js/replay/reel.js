// A replay made ready to step through.

import { GAMES } from "../games/index.js";
import { Chronicle, sight } from "../table/chronicle.js";
import { namesOf } from "../table/sentences.js";

const CAUSES = new Set(["joined", "unseated", "moved", "left", "extended"]);

/**
 * `stops` are the seqs worth a step: where the table had come to rest, and where an event card
 * struck. A forged log is shown as far as it makes sense.
 */
export function reelOf({ events }) {
  const chronicle = new Chronicle();
  for (const event of events) {
    try {
      chronicle.add(event);
    } catch {
      break;
    }
  }
  const { tables, lines } = chronicle;
  const isStop = ({ seq }) =>
    seq === tables.length || CAUSES.has(events[seq].type) || events[seq - 1].type === "struck";
  return { tables, lines, stops: tables.filter(isStop).map(({ seq }) => seq) };
}

/** By seat, the score at each event that changed it. */
export function scoresOf(tables) {
  const last = tables.at(-1);
  const game = GAMES.get(last.game);
  const series = namesOf(last.seats).map((name) => ({ name, points: [[1, 0]] }));
  for (const table of tables.filter(({ state }) => state)) {
    const { view } = sight({ ...table, awaiting: [] }, null);
    series.forEach(({ points }, seat) => {
      const score = game.score(view, seat);
      const isNew = score !== points.at(-1)[1] || table === last;
      if (isNew && Number.isSafeInteger(score)) points.push([table.seq, score]);
    });
  }
  return series;
}
