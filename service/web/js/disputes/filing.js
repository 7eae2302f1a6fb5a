// The dialog in which a player disputes one event of a game.

import { loadedGame } from "../games/registry.js";
import { seatNames } from "../table/names.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field, select } from "../ui/fields.js";
import { submitHandler } from "../ui/forms.js";

/** `{seq, text}` for each event after `after` up to `through` that a player would care about. */
export function momentsOf({ events, tables, lines }, after, through) {
  return tables.slice(Math.max(after, 0), through).flatMap(({ seq, game, seats, lineCount }) => {
    const line = lines[lineCount - 1];
    if (line.seq === seq) return { seq, text: line.text, isInCommentary: true };
    const text = loadedGame(game).narration.describeDeal?.(events[seq - 1], seatNames(seats));
    return text ? { seq, text } : [];
  });
}

/**
 * Ask which of `moments` went wrong, how, and which of `players` says so. Resolves to what `file`
 * gives, if it was called.
 */
export function askAndFile(moments, shownSeq, players, file) {
  // A table rests at an `awaited` event, but people mean the last event in the commentary.
  const isMeant = (one) => one.seq === shownSeq || (one.seq < shownSeq && one.isInCommentary);
  let { seq } = moments.findLast(isMeant) ?? {};
  let [player] = players;
  const choices = moments.map((one) => [one.seq, `${one.seq}. ${one.text}`]).reverse();
  const choose = (chosen) => {
    seq = chosen;
  };
  const choosePlayer = (chosen) => {
    player = chosen;
  };
  const names = players.map((each) => [each, each.name]);
  const reason = h("textarea", { name: "reason", rows: 4, maxlength: 2000, required: true });
  return dialog("Dispute a moment", (close) =>
    h(
      "form.stack",
      {
        onsubmit: submitHandler(async () =>
          close(await file({ seq, reason: reason.value }, player)),
        ),
      },
      players.length > 1 && field("Who disputes it", select(names, player, choosePlayer)),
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
