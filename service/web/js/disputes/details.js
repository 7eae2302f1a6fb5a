// What is shown of one dispute: its reason, the ruling, the audit, the clock and the events around it.

import { arrivalOf } from "../audit/remarks.js";
import {
  capitalize,
  countOf,
  formatDate,
  formatExactTime,
  replaceControlsInLines,
} from "../common/text.js";
import { h } from "../ui/dom.js";

const STATUSES = { open: "awaits a ruling", upheld: "upheld", rejected: "rejected" };

/** When the event was logged, to the millisecond, and how long before or after its deadline. */
function describeTiming({ arrived, began, deadline }) {
  const logged = `The event was logged on ${formatExactTime(arrived)}`;
  if (!deadline) return `${logged}. No clock was running.`;
  const ms = Date.parse(arrived) - Date.parse(deadline);
  const gap = ms ? `${(Math.abs(ms) / 1000).toFixed(3)} s ${ms < 0 ? "before" : "after"}` : "at";
  return `${logged}, ${gap} the deadline. The clock had run since ${formatExactTime(began)}.`;
}

/** When a player's own move arrived, after the clock had moved for them. */
const describeLateMove = (note, { deadline }, players) =>
  `The server signed a note that a move by ${players[note.seat]} arrived on ` +
  `${formatExactTime(note.arrived)}, ${arrivalOf(note, deadline)}. It was refused.`;

/**
 * `moments` are the app's own sentences for the game's events, and `link` leads to this one. `where`
 * names the game, for a page that has several.
 */
export function disputeDetails(dispute, moments, link, where) {
  const { name, seq, reason, status, ruling, report, story } = dispute;
  const around = moments.filter((moment) => story.lines.some((line) => line.seq === moment.seq));
  return [
    h(
      "summary",
      null,
      h("span", null, `Event ${seq}, by `, h("bdi", null, name), where),
      h("span.tag", null, STATUSES[status] ?? status),
    ),
    h("blockquote", null, replaceControlsInLines(reason)),
    ruling &&
      h(
        "p",
        null,
        h("strong", null, `Ruling of ${formatDate(dispute.closed_at)}: `),
        replaceControlsInLines(ruling),
      ),
    h(
      "p",
      null,
      report.valid
        ? `The audit of ${countOf(report.events, "event")} found nothing wrong.`
        : report.problems.map(({ detail }) => `${capitalize(detail)}. `),
    ),
    h("p", null, describeTiming(story)),
    story.late.map((note) =>
      h("p.late-note", null, describeLateMove(note, story, dispute.players)),
    ),
    h(
      "ol.dispute-events",
      null,
      around.map((line) =>
        h("li", { value: line.seq }, line.seq === seq ? h("strong", null, line.text) : line.text),
      ),
    ),
    h("p", null, link),
  ];
}
