// How each entrant of a ladder did against each other one.

import { countOf } from "../common/text.js";
import { h } from "../ui/dom.js";
import { emptyNote } from "../ui/layout.js";
import { column, percent, truncationNote } from "./format.js";
import { gamesLink, hasSat } from "./game-links.js";

const MAX_COMPARED = 20;

const scrolling = (label, table) =>
  h("div.scroll", { tabindex: 0, role: "group", "aria-label": label }, table);

export function headToHead(ladder) {
  const { standings, verdict, head_to_head: pairs } = ladder;
  if (!pairs.length) return emptyNote("rooster", "No two entrants have met yet.");
  const names = standings
    .filter(({ games }) => games > 0)
    .slice(0, MAX_COMPARED)
    .map(({ name }) => name);
  const byPair = new Map(pairs.map((pair) => [`${pair.name}\n${pair.opponent}`, pair]));
  const rows = new Map(standings.map((row) => [row.name, row]));
  const cell = (name, opponent) => {
    const pair = byPair.get(`${name}\n${opponent}`);
    if (!pair) return h("td", null, "–");
    const both = [rows.get(name), rows.get(opponent)];
    const link = (text, outcome) =>
      h(
        "small",
        null,
        both.every(hasSat) ? h("a", { href: gamesLink(ladder, both, outcome) }, text) : text,
      );
    // If there are only two entrants, the verdict has compared them, and with a stricter test.
    const isClear = pairs.length === 2 ? verdict.significant : pair.low > 0.5 || pair.high < 0.5;
    const [ahead, behind] = [isClear && pair.score > 0.5, isClear && pair.score < 0.5];
    return h(
      "td",
      { class: { ahead, behind } },
      h("b", null, ahead && "▲ ", behind && "▼ ", `${percent(pair.score)}%`),
      h("small", null, `${Math.round(100 * pair.low)}–${Math.round(100 * pair.high)}%`),
      link(countOf(pair.games, "game")),
      pair.score < 1 && link("losses", "lost"),
    );
  };
  return [
    scrolling(
      "Head to head",
      h(
        "table.head-to-head",
        null,
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            h("td"),
            names.map((name) => column(h("bdi", null, name))),
          ),
        ),
        h(
          "tbody",
          null,
          names.map((name) =>
            h(
              "tr",
              null,
              h("th", { scope: "row" }, h("bdi", null, name)),
              names.map((other) => cell(name, other)),
            ),
          ),
        ),
      ),
    ),
    h(
      "small",
      null,
      "How often the row ranked above the column, with a 95% interval. ▲ and ▼ mark a clear lead and a clear lag. ",
      truncationNote(MAX_COMPARED, standings),
    ),
  ];
}
