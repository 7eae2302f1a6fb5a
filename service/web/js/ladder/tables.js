// A ladder's standings, its ratings over time and its head-to-head results.

import { icon } from "../ui/art.js";
import { lineChart } from "../ui/chart.js";
import { emptyNote, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";

const DEVIATIONS = 1.96;
const MOST_CHARTED = 8;
const MOST_COMPARED = 20;

const percent = (share) => Math.round(100 * share);
const column = (...content) => h("th", { scope: "col" }, content);
const scrolling = (label, table) =>
  h("div.scroll", { tabindex: 0, role: "group", "aria-label": label }, table);
const topOf = (most, standings) => standings.length > most && `The best ${most} are shown.`;

export function standingsTable({ standings }, remove) {
  if (!standings.length) return emptyNote("nest", "Nobody has entered yet.");
  const reach = ({ uncertainty }) => DEVIATIONS * uncertainty;
  const low = Math.min(...standings.map((row) => row.rating - reach(row)));
  const high = Math.max(...standings.map((row) => row.rating + reach(row)));
  const place = (rating) => `${((rating - low) / (high - low)) * 100}%`;
  const line = (row, index) => {
    const [from, to] = [row.rating - reach(row), row.rating + reach(row)];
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
        h("small", null, ` ±${reach(row).toFixed(1)}`),
      ),
      h(
        "td.spread",
        null,
        h("span.error-bar", {
          role: "img",
          "aria-label": `${from.toFixed(1)} to ${to.toFixed(1)}`,
          vars: { from: place(from), to: place(to) },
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

export function ratingChart({ standings, history }) {
  // In order of name, so that a line keeps its look when the standings change.
  const charted = standings.slice(0, MOST_CHARTED).sort((a, b) => a.name.localeCompare(b.name));
  const series = charted
    .map(({ name, rating }) => ({
      name,
      value: rating.toFixed(1),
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
      ends: span.map((n) => counted(n, "game")),
    }),
    h("small", null, topOf(MOST_CHARTED, standings)),
  ];
}

export function headToHead({ standings, head_to_head: meetings }) {
  if (!meetings.length) return emptyNote("rooster", "No two entrants have met yet.");
  const names = standings.slice(0, MOST_COMPARED).map(({ name }) => name);
  const byPair = new Map(meetings.map((met) => [`${met.name}\n${met.opponent}`, met]));
  const cell = (name, opponent) => {
    const met = byPair.get(`${name}\n${opponent}`);
    if (!met) return h("td", null, "–");
    const [ahead, behind] = [met.low > 0.5, met.high < 0.5];
    return h(
      "td",
      { class: { ahead, behind } },
      h("b", null, ahead && "▲ ", behind && "▼ ", `${percent(met.score)}%`),
      h("small", null, `${percent(met.low)}–${percent(met.high)}%`),
      h("small", null, counted(met.games, "game")),
    );
  };
  return [
    scrolling(
      "Head to head",
      h(
        "table.meetings",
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
      topOf(MOST_COMPARED, standings),
    ),
  ];
}
