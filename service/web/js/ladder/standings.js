// A ladder's verdict and standings, with an error bar for each Elo rating.

import { countOf, roughDuration } from "../common/text.js";
import { botName } from "../games/house-bots.js";
import { icon } from "../ui/art.js";
import { iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { emptyNote } from "../ui/layout.js";
import { playerLink } from "../ui/links.js";
import { column, percent, signed } from "./format.js";
import { gamesLink, hasSat } from "./game-links.js";

function nameCell(row, isReplaced, { hosted }) {
  // One who never came may have no account, and neither may a hosted ladder's entrant.
  const hasProfile = row.kind === "bot" || (!hosted && (row.status === "entered" || hasSat(row)));
  const name = h("bdi", null, row.name);
  const troubles = ["fault", "timeout", "forfeit"].filter((noun) => row[`${noun}s`] > 0);
  const status = row.status === "left" ? (isReplaced ? "earlier version" : "away") : row.status;
  return h(
    "th",
    { scope: "row" },
    hasProfile ? h("a.player-link", { href: playerLink(row.player) }, name) : name,
    row.kind === "bot" && h("span.tag", null, icon("bot"), botName(row.name)),
    row.status !== "entered" && h("span.tag", null, status),
    troubles.length > 0 &&
      h("small.troubles", null, troubles.map((noun) => countOf(row[`${noun}s`], noun)).join(", ")),
  );
}

function eloCells({ elo, elo_interval: interval }, position) {
  if (!interval) return [h("td.elo", null, "–"), h("td.interval")];
  const range = interval.map(signed).join(" to ");
  return [
    h("td.elo", null, h("b", null, signed(elo)), " ", h("small", null, `(${range})`)),
    h(
      "td.interval",
      null,
      h("span.error-bar", {
        role: "img",
        "aria-label": range,
        vars: { from: position(interval[0]), to: position(interval[1]) },
      }),
    ),
  ];
}

function recordCell(row, ladder) {
  const { games, wins, missed, thinking_seconds: seconds } = row;
  const link = (text, outcome) =>
    hasSat(row) ? h("a", { href: gamesLink(ladder, [row], outcome) }, text) : text;
  const record = games
    ? link(`won ${percent(wins / games)}% of ${games.toLocaleString("en")}`)
    : "no games";
  return h(
    "td.record",
    null,
    h("span", null, record, wins < games && [" · ", link("losses", "lost")]),
    missed > 0 && h("small", null, `missed ${countOf(missed, "game")}`),
    seconds > 0 && h("small", null, `thought for ${roughDuration(seconds)}`),
  );
}

/** `remove`, if given, is called with the name of a player whom the host wants to remove. */
export function standingsTable(ladder, remove) {
  const { standings, verdict } = ladder;
  if (!standings.length) return emptyNote("nest", "Nobody has entered yet.");
  const ends = standings.flatMap((row) => row.elo_interval ?? []);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const position = (elo) => `${((elo - low) / (high - low || 1)) * 100}%`;
  const entered = new Set(standings.flatMap((row) => (row.status === "entered" ? row.player : [])));
  const line = (row) => {
    const isReplaced = row.status === "left" && entered.has(row.player);
    const canRemove = row.status !== "removed" && !isReplaced;
    return h(
      "tr",
      { key: row.name },
      h("td.rank", null, row.rank ?? "–"),
      nameCell(row, isReplaced, ladder),
      eloCells(row, position),
      recordCell(row, ladder),
      remove &&
        h(
          "td.removal",
          null,
          canRemove && iconButton(`Remove ${row.name}`, "no", () => remove(row.player)),
        ),
    );
  };
  return [
    ends.length > 0 &&
      h("p.ladder-verdict", { class: { significant: verdict.significant } }, verdict.sentence),
    h(
      "table.standings",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          ["#", "Entrant", "Elo", "95% interval", "Games"].map((name) => column(name)),
          remove && column("Remove"),
        ),
      ),
      h("tbody", null, standings.map(line)),
    ),
    h(
      "small",
      null,
      "Elo is 0 for the average entrant, and a lead of 100 wins 64% of games. A bar is the 95% interval.",
    ),
  ];
}
