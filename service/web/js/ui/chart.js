// A line chart. Lines differ in dash as well as colour, and the legend gives each one's value.

import { h } from "./dom.js";

const DASHES = ["none", "9 6", "1 6", "12 5 1 5", "4 6", "18 7"];
const SNAP_PX = 10;

function stroke(number, d) {
  const dash = DASHES[(number + Math.floor(number / 6)) % 6];
  return h("path.series", { d, "data-series": number % 6, "stroke-dasharray": dash });
}

const dots = (shape, d) =>
  ["path.marks.rim", "path.marks"].map((spec) => h(spec, { d, "data-shape": shape }));

/** A mark of this shape by itself, for a legend. */
export const markSymbol = (shape) =>
  h("svg.mark-symbol", { viewBox: "0 0 10 10", "aria-hidden": true }, dots(shape, "M5 5h.01"));

function rangeOf(series) {
  const values = series.flatMap(({ points }) => points.map(([, y]) => y));
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** The attributes that make a plot a slider. ← and → are left to the page, which steps with them. */
function asSlider({ series, span: [from, to], cursor, pick, marks = [] }) {
  const values = series.map(({ name, value }) => `${name} ${value}`).join(", ");
  return {
    role: "slider",
    tabindex: 0,
    "aria-valuemin": from,
    "aria-valuemax": to,
    "aria-valuenow": cursor,
    "aria-valuetext": `${cursor} of ${to}: ${values}`,
    onclick({ currentTarget, clientX }) {
      const { left, width } = currentTarget.getBoundingClientRect();
      const x = from + ((clientX - left) / width) * (to - from);
      const away = (mark) => (Math.abs(mark.x - x) / (to - from)) * width;
      const [near] = marks
        .filter((mark) => away(mark) <= SNAP_PX)
        .sort((a, b) => away(a) - away(b));
      pick(near?.x ?? Math.round(x));
    },
    onkeydown(event) {
      const x = { Home: from, End: to, ArrowUp: cursor + 1, ArrowDown: cursor - 1 }[event.key];
      if (x === undefined) return;
      event.preventDefault();
      pick(x);
    },
  };
}

function ticksFor(low, high) {
  const rough = Math.max(high - low, 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, [1, 2, 5, 10].find((factor) => factor * power >= rough) * power);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, n) => (first + n) * step);
}

/**
 * Each of `series` is `{name, points: [[x, y], …], value}`, and each of `marks` is `{x, y, shape}`,
 * a "dot" or a "square". A click or a key calls `pick` with an x: near a mark, with that mark's.
 */
export function lineChart(chart) {
  const { label, series, span, range, unit, ends, stepped, cursor, pick, marks = [] } = chart;
  const [from, to] = span;
  const ticks = ticksFor(...(range ?? rangeOf(series)));
  const toX = (x) => (((x - from) / (to - from || 1)) * 100).toFixed(2);
  const toY = (y) => (((ticks.at(-1) - y) / (ticks.at(-1) - ticks[0])) * 100).toFixed(2);
  const pathOf = (points) =>
    points
      .map(([x, y], n) => {
        if (!n) return `M${toX(x)} ${toY(y)}h0`;
        return stepped ? `H${toX(x)}V${toY(y)}` : `L${toX(x)} ${toY(y)}`;
      })
      .join("");
  const marksOf = (shape) => {
    const own = marks.filter((mark) => mark.shape === shape);
    return (
      own.length > 0 && dots(shape, own.map(({ x, y }) => `M${toX(x)} ${toY(y)}h.01`).join(""))
    );
  };
  const frame = {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  };
  return h(
    "figure.chart",
    null,
    h(
      "div.ticks",
      { "aria-hidden": true },
      ticks.map((tick) => h("span", null, tick, unit)),
    ),
    h(
      "svg.plot",
      { ...frame, ...(pick && asSlider(chart)), class: { pickable: pick } },
      h("path.grid", { d: ticks.map((tick) => `M0 ${toY(tick)}H100`).join("") }),
      series.map(({ points }, number) => stroke(number, pathOf(points))),
      cursor && h("path.cursor", { d: `M${toX(cursor)} -3V103` }),
      ["dot", "square"].map(marksOf),
    ),
    h(
      "div.ends",
      { "aria-hidden": true },
      ends.map((end) => h("span", null, end)),
    ),
    h(
      "figcaption",
      null,
      series.map(({ name, value }, number) =>
        h(
          "span",
          null,
          h("svg", { viewBox: "0 0 34 8", "aria-hidden": true }, stroke(number, "M2 4H32")),
          h("bdi", null, name),
          h("b", null, value),
        ),
      ),
    ),
  );
}
