// A ladder's standings, with an error bar for each rating.

import { icon } from "../ui/art.js";
import { iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { emptyNote } from "../ui/layout.js";
import { column, percent } from "./format.js";

const DEVIATIONS = 1.96;

export function standingsTable({ standings }, remove) {
  if (!standings.length) return emptyNote("nest", "Nobody has entered yet.");
  const margin = ({ uncertainty }) => DEVIATIONS * uncertainty;
  const low = Math.min(...standings.map((row) => row.rating - margin(row)));
  const high = Math.max(...standings.map((row) => row.rating + margin(row)));
  const position = (rating) => `${((rating - low) / (high - low)) * 100}%`;
  const line = (row, index) => {
    const [from, to] = [row.rating - margin(row), row.rating + margin(row)];
    return h(
      "tr",
      { key: row.name },
      h("td.rank", null, index + 1),
      h(
        "th",
        { scope: "row" },
        row.kind === "bot" && h("span", { role: "img", "aria-label": "House bot" }, icon("bot")),
        h("bdi", null, row.name),
        row.status !== "entered" && h("span.tag", null, row.status),
      ),
      h(
        "td.rating",
        null,
        h("b", null, row.rating.toFixed(1)),
        h("small", null, ` ±${margin(row).toFixed(1)}`),
      ),
      h(
        "td.interval",
        null,
        h("span.error-bar", {
          role: "img",
          "aria-label": `${from.toFixed(1)} to ${to.toFixed(1)}`,
          vars: { from: position(from), to: position(to) },
        }),
      ),
      h(
        "td.record",
        null,
        row.games ? `won ${percent(row.wins / row.games)}% of ${row.games}` : "no games",
      ),
      remove &&
        h(
          "td.removal",
          null,
          row.status !== "removed" &&
            iconButton(`Remove ${row.name}`, "no", () => remove(row.name)),
        ),
    );
  };
  return [
    h(
      "table.standings",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          ["#", "Entrant", "Rating", "95% interval", "Games"].map((name) => column(name)),
          remove && column("Remove"),
        ),
      ),
      h("tbody", null, standings.map(line)),
    ),
    h(
      "small",
      null,
      "A bar is 1.96 standard deviations either way. Where bars overlap much, the order is not settled.",
    ),
  ];
}
