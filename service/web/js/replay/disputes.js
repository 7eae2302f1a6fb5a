// Filing a dispute over one event of a game, during it or after, and reading the answers.

import { get, post } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { loadedGame } from "../games/registry.js";
import { noteRulingsSeen } from "../search/new-rulings.js";
import { seatNames } from "../table/narration.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field, select } from "../ui/fields.js";
import { submitHandler } from "../ui/forms.js";
import { section } from "../ui/layout.js";
import { replayLink } from "../ui/links.js";
import { remote } from "../ui/remote.js";
import { toast } from "../ui/toast.js";
import { disputeDetails } from "./dispute-details.js";

const EVENTS_OFFERED = 60;
const EVENTS_AROUND = 6;

/** `{seq, text}` for each event after `after` up to `through` that a player would care about. */
function momentsOf({ events, tables, lines }, after, through) {
  return tables.slice(Math.max(after, 0), through).flatMap(({ seq, game, seats, lineCount }) => {
    const line = lines[lineCount - 1];
    if (line.seq === seq) return { seq, text: line.text, isInCommentary: true };
    const text = loadedGame(game).narration.describeDeal?.(events[seq - 1], seatNames(seats));
    return text ? { seq, text } : [];
  });
}

/** Ask which of `moments` went wrong, and how. Resolves to what `file` gives, if it was called. */
function askAndFile(moments, shownSeq, file) {
  // A table rests at an `awaited` event, but people mean the last event in the commentary.
  let { seq } = moments.findLast((one) => one.seq === shownSeq || one.isInCommentary) ?? {};
  const choices = moments.map((one) => [one.seq, `${one.seq}. ${one.text}`]).reverse();
  const choose = (chosen) => {
    seq = chosen;
  };
  const reason = h("textarea", { name: "reason", rows: 4, maxlength: 2000, required: true });
  return dialog("Dispute a moment", (close) =>
    h(
      "form.stack",
      { onsubmit: submitHandler(async () => close(await file({ seq, reason: reason.value }))) },
      field("What happened", select(choices, seq, choose, { name: "seq", autofocus: true })),
      field(
        "What went wrong?",
        reason,
        "The operator and this game's players can read it. The log is not changed, and the clock does not stop.",
      ),
      h("button.button.primary", null, "File the dispute"),
    ),
  );
}

/** `history` is the game's GameHistory. A replay gives `goTo`, which shows the table at a seq. */
export function disputePanel({ id, invite }, history, redraw, goTo) {
  const path = `${gamePath(id)}/disputes`;
  const listed = remote(async () => {
    const { disputes } = await get(path, { invite });
    noteRulingsSeen(disputes);
    return disputes;
  }, redraw);
  const filedHere = [];

  async function file(body) {
    const filed = await post(path, body, { invite });
    filedHere.push(filed);
    redraw();
    toast("your dispute is filed");
  }

  function linkTo(seq, isOver) {
    if (!isOver) return h("small", null, "This moment can be replayed when the game has ended.");
    const link = (label, show) => {
      const onclick = (event) => {
        if (!goTo || event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        goTo(seq, show);
      };
      return h("a", { href: replayLink(id, { at: seq, show, invite }), onclick }, label);
    };
    return [link("Show this moment"), " · ", link("Luck or skill? See an estimate", "analysis")];
  }

  function item(dispute, isOver) {
    const moments = momentsOf(
      history,
      dispute.seq - 1 - EVENTS_AROUND,
      dispute.seq + EVENTS_AROUND,
    );
    return h(
      "details.dispute",
      { key: dispute.id, open: filedHere.includes(dispute) },
      disputeDetails(dispute, moments, linkTo(dispute.seq, isOver)),
    );
  }

  const isEarlier = (dispute) => !filedHere.some((filed) => filed.id === dispute.id);
  const ask = (seq) => askAndFile(momentsOf(history, seq - EVENTS_OFFERED, seq), seq, file);

  return {
    load: listed.start,
    /** `seq` is the event that is shown. */
    draw: (seq, isOver, extra) =>
      section(
        "Disputes",
        listed.draw((disputes) => disputes.filter(isEarlier).map((one) => item(one, isOver))),
        filedHere.map((one) => item(one, isOver)),
        h(
          "div.row",
          null,
          button("Dispute this moment", () => ask(seq), { symbol: "flag" }),
          extra,
        ),
      ),
  };
}
