// A ladder's ratings over time.

import { countOf } from "../common/text.js";
import { lineChart } from "../ui/chart.js";
import { h } from "../ui/dom.js";
import { emptyNote } from "../ui/layout.js";
import { oneDecimal, truncationNote } from "./format.js";

const MAX_CHARTED = 8;

export function ratingChart({ standings, history }) {
  // Sort by name, so that a line keeps its colour when the standings change.
  const charted = standings.slice(0, MAX_CHARTED).sort((a, b) => a.name.localeCompare(b.name));
  const series = charted
    .map(({ name, rating }) => ({
      name,
      value: oneDecimal(rating),
      points: history
        .filter(({ ratings }) => Object.hasOwn(ratings, name))
        .map((at) => [at.games_played, at.ratings[name]]),
    }))
    .filter(({ points }) => points.length);
  if (!series.length) return emptyNote("egg", "The chart begins with the first rated game.");
  const span = [history[0].games_played, history.at(-1).games_played];
  return [
    lineChart({
      label: "Each entrant's rating by games played",
      series,
      span,
      ends: span.map((n) => countOf(n, "game")),
    }),
    h(
      "small",
      null,
      "The openskill rating after each game. It depends on their order, so the standings go by Elo. ",
      truncationNote(MAX_CHARTED, standings),
    ),
  ];
}
