// Filing a dispute over one event of a game, and reading the answers.

import { gamePath } from "../api/games.js";
import { get, post } from "../api/http.js";
import { actionHandler, button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/fields.js";
import { section } from "../ui/layout.js";
import { capitalize, countOf, formatTimestamp, replaceControls } from "../ui/text.js";
import { toast } from "../ui/toast.js";

function disputeDetails({ name, seq, reason, status, ruling, report, story }) {
  const clock = story.deadline
    ? `Its deadline was ${formatTimestamp(story.deadline)}.`
    : "No clock was running.";
  return [
    h("summary", null, h("span", null, `Event ${seq}, by ${name}`), h("span.tag", null, status)),
    h("blockquote", null, reason.split(/\r?\n/).map(replaceControls).join("\n")),
    ruling && h("p", null, h("strong", null, "Ruling: "), ruling),
    h(
      "p",
      null,
      report.valid
        ? `The audit of ${countOf(report.events, "event")} found nothing wrong.`
        : report.problems.map(({ detail }) => `${capitalize(detail)}. `),
    ),
    h("p", null, `The event was logged on ${formatTimestamp(story.arrived)}. ${clock}`),
    h(
      "ol.dispute-events",
      null,
      story.lines.map((line) =>
        h("li", { value: line.seq }, line.seq === seq ? h("strong", null, line.text) : line.text),
      ),
    ),
  ];
}

export function disputePanel({ id, invite }, lines, redraw) {
  const path = `${gamePath(id)}/disputes`;
  let disputes = [];
  let justFiled = null;

  async function fileDispute(shownSeq) {
    // A replay stops at an `awaited` event, but people mean the last event in the commentary.
    const { seq, text } = lines.findLast((line) => line.seq <= shownSeq);
    const reason = h("textarea", { rows: 4, maxlength: 2000, required: true, autofocus: true });
    const failure = h("p.failure", { role: "alert" });
    const filed = await dialog(`Dispute event ${seq}`, (close) => {
      const onsubmit = actionHandler(() =>
        post(path, { seq, reason: reason.value }, { invite }).then(close, (error) => {
          failure.textContent = capitalize(error.message);
        }),
      );
      return h(
        "form.stack",
        { onsubmit },
        h("blockquote", null, text),
        field(
          "What went wrong?",
          reason,
          "The operator and this game's players can read it. The log is not changed.",
        ),
        failure,
        h("button.button.primary", null, "File the dispute"),
      );
    });
    if (!filed) return;
    disputes = [...disputes, filed];
    justFiled = filed;
    redraw();
  }

  return {
    async load() {
      try {
        ({ disputes } = await get(path, { invite }));
        redraw();
      } catch (error) {
        toast(`the disputes could not be read: ${error.message}`);
      }
    },
    draw: (playback, extra) =>
      section(
        "Disputes",
        disputes.map((dispute) =>
          h(
            "details.dispute",
            { key: dispute.id, open: dispute === justFiled },
            disputeDetails(dispute),
          ),
        ),
        h(
          "div.row",
          null,
          button("Dispute this moment", () => fileDispute(playback.seq), { symbol: "flag" }),
          extra,
        ),
      ),
  };
}
