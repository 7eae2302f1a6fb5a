// Links to the games of rows in a ladder's standings.

import { searchLink } from "../search/filters.js";

/** One who never came has only forfeits, which are no games to link to. */
export const hasSat = (row) => row.thinking_seconds > 0 || row.forfeits - row.missed < row.games;

/** Games are found by player, so one version's are those between its first game and the next's. */
function period(row, { standings }) {
  const others = standings.filter((other) => other.player === row.player && other !== row);
  const later = others
    .map((other) => other.first_paired_at)
    .filter((at) => at > row.last_paired_at);
  return { since: others.length ? row.first_paired_at : undefined, until: later.sort()[0] };
}

/** The games of one row, or those between two. `outcome` is the first row's. */
export function gamesLink(ladder, rows, outcome) {
  const periods = rows.map((row) => period(row, ladder));
  const inOrder = (end) =>
    periods
      .map((each) => each[end])
      .filter(Boolean)
      .sort();
  const [player, opponent] = rows.map((row) => row.player);
  const [since, until] = [inOrder("since").at(-1), inOrder("until")[0]];
  return searchLink({ ladder: ladder.id, player, opponent, outcome, since, until });
}
