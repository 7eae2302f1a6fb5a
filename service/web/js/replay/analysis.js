// A replay's panel on luck and skill: one sentence, the chances, and the moments that mattered.

import { getAnalysis, getAnalysisOfFile } from "../api/analysis.js";
import { sentence } from "../common/text.js";
import { seatNames } from "../table/names.js";
import { markSymbol } from "../ui/chart.js";
import { h } from "../ui/dom.js";
import { remote } from "../ui/remote.js";
import { momentsOf, summaryOf } from "./analysis-text.js";
import { chancesChart, estimatePanel } from "./chances-chart.js";

const MOST_LISTED = 6;
const SHAPES = { mistake: "square", draw: "dot" };

const describe = ({ kind, title, lines }) => [
  markSymbol(SHAPES[kind]),
  h(
    "span",
    null,
    h("strong", null, title),
    lines.map((line) => h("span", null, line)),
  ),
];

/** `goTo` shows the table at a seq. A file's panel is drawn only once it has an analysis. */
export function analysisPanel({ replay, hosted, history, steps, playback, signal }, redraw, goTo) {
  const last = history.tables.at(-1);
  const loaded = remote(load, redraw);

  async function load() {
    try {
      const analysis = await (hosted
        ? getAnalysis(hosted.id, hosted.invite, signal)
        : getAnalysisOfFile(replay, signal));
      return { analysis, moments: analysis && momentsOf(analysis, history) };
    } catch (error) {
      // Trying again cannot help a game that is too long, or that has no evaluator.
      if (error.code === "invalid") return { refusal: error.message };
      throw error;
    }
  }

  function content({ analysis, moments, refusal }) {
    if (refusal) return h("p", null, sentence(refusal));
    const { seq, seek } = playback;
    const chanceOf = (it) => analysis.chances[it.seq - analysis.chances[0].seq].seats[it.seat];
    const marks = moments.map((it) => ({
      x: it.seq,
      y: 100 * chanceOf(it),
      shape: SHAPES[it.kind],
    }));
    // Stepping does not stop at a draw, so its note stays until the next step.
    const stepBefore = steps.findLast((step) => step < seq) ?? 0;
    const current = moments.filter((it) => it.seq > stepBefore && it.seq <= seq);
    const largest = new Set([...moments].sort((a, b) => b.size - a.size).slice(0, MOST_LISTED));
    const item = (it) =>
      h(
        "li",
        null,
        h("button.moment", { type: "button", onclick: () => goTo(it.seq) }, describe(it)),
      );
    return [
      h("p.summary", null, summaryOf(analysis, last)),
      chancesChart(analysis.chances, seatNames(last.seats), { seq, pick: seek, marks }),
      h(
        "small.key",
        null,
        h("span", null, markSymbol(SHAPES.mistake), "a mistake"),
        h("span", null, markSymbol(SHAPES.draw), "a lucky or unlucky draw"),
      ),
      h(
        "div.now",
        { role: "status" },
        current.map((it) => h("p.moment", null, describe(it))),
      ),
      largest.size > 0 && [
        h("h3", null, "The biggest moments"),
        h("ol", null, moments.filter((it) => largest.has(it)).map(item)),
      ],
      h(
        "small",
        null,
        "A program estimates these chances, and can be wrong. It is no part of the audit.",
      ),
    ];
  }

  const hasStarted = Boolean(last?.state);
  return {
    load: () => hasStarted && loaded.start(),
    draw: () =>
      hasStarted &&
      (hosted || loaded.value()?.analysis) &&
      estimatePanel("Luck or skill?", loaded.draw(content)),
  };
}
