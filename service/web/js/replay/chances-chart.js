// The chart of each seat's chance of winning, in a replay and in a ladder's channel.

import { lineChart } from "../ui/chart.js";
import { h } from "../ui/dom.js";

/** A panel for a part of an analysis. It is labelled so that nobody takes it for a verdict. */
export const estimatePanel = (title, ...content) =>
  h(
    "section.panel.analysis",
    { "aria-label": title, tabindex: -1 },
    h("div.row", null, h("h2", null, title), h("span.tag", null, "An estimate")),
    content,
  );

/** The chart of an analysis's `chances` at event `seq`, drawn as far as `through`. */
export function chancesChart(chances, names, { seq, through = Infinity, ...options }) {
  const now = chances.findLast((row) => row.seq <= seq) ?? chances[0];
  const drawn = chances.filter((row) => row.seq <= through);
  return lineChart({
    label: "Each seat's chance of winning, event by event",
    series: names.map((name, seat) => ({
      name,
      points: drawn.map((row) => [row.seq, 100 * row.seats[seat]]),
      value: `${Math.round(100 * now.seats[seat])}%`,
    })),
    span: [1, chances.at(-1).seq],
    range: [0, 100],
    unit: "%",
    ends: ["start", "end"],
    cursor: seq,
    ...options,
  });
}
