// A line chart. Lines differ in dash as well as colour, and the legend gives each one's value.

import { h } from "./dom.js";

const DASHES = ["none", "9 6", "1 6", "12 5 1 5", "4 6", "18 7"];

function stroke(number, d) {
  const dash = DASHES[(number + Math.floor(number / 6)) % 6];
  return h("path.series", { d, "data-series": number % 6, "stroke-dasharray": dash });
}

function ticksFor(low, high) {
  const rough = Math.max(high - low, 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, [1, 2, 5, 10].find((factor) => factor * power >= rough) * power);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, n) => (first + n) * step);
}

/** Each of `series` is `{name, points: [[x, y], …], value}`. A click calls `pick` with its x. */
export function lineChart({ label, series, span: [from, to], ends, stepped, cursor, pick }) {
  const values = series.flatMap(({ points }) => points.map(([, y]) => y));
  const ticks = ticksFor(
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
  );
  const toX = (x) => (((x - from) / (to - from || 1)) * 100).toFixed(2);
  const toY = (y) => (((ticks.at(-1) - y) / (ticks.at(-1) - ticks[0])) * 100).toFixed(2);
  const pathOf = (points) =>
    points
      .map(([x, y], n) => {
        if (!n) return `M${toX(x)} ${toY(y)}h0`;
        return stepped ? `H${toX(x)}V${toY(y)}` : `L${toX(x)} ${toY(y)}`;
      })
      .join("");
  const onclick =
    pick &&
    (({ currentTarget, clientX }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      pick(Math.round(from + ((clientX - left) / width) * (to - from)));
    });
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
      ticks.map((tick) => h("span", null, tick)),
    ),
    h(
      "svg.plot",
      { ...frame, onclick, class: { pickable: pick } },
      h("path.grid", { d: ticks.map((tick) => `M0 ${toY(tick)}H100`).join("") }),
      series.map(({ points }, number) => stroke(number, pathOf(points))),
      cursor && h("path.cursor", { d: `M${toX(cursor)} -3V103` }),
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
