// What a ladder's host can do to it: edit, pause, stop, and remove an entrant.

import { requestJson } from "../api/http.js";
import { button } from "../ui/buttons.js";
import { confirmDialog } from "../ui/dialogs.js";
import { editDialog } from "./edit-dialog.js";
import { botsAreWaiting } from "./terms.js";

/** `refresh` is called after each change. */
export function hostActions(path, refresh) {
  const change = (terms) =>
    requestJson("PATCH", path, { body: JSON.stringify(terms) }).then(refresh);

  async function confirmAndDelete(title, text, actionLabel, target) {
    if (!(await confirmDialog(title, text, actionLabel))) return;
    await requestJson("DELETE", target);
    await refresh();
  }

  const stop = () =>
    confirmAndDelete(
      "Stop this ladder?",
      "Games under way are played out and counted. It cannot be restarted.",
      "Stop it",
      path,
    );

  return {
    remove: (name) =>
      confirmAndDelete(
        `Remove ${name}?`,
        "Its results stay in the table, and it cannot enter again unless you add it under Edit.",
        "Remove",
        `${path}/entries?${new URLSearchParams({ name })}`,
      ),
    buttons: (ladder) => [
      button("Edit", () => editDialog(ladder, change)),
      button(ladder.paused ? "Resume" : "Pause", () => change({ paused: !ladder.paused }), {
        key: "pause",
      }),
      button("Stop", stop),
      botsAreWaiting(ladder) &&
        button("Let the house bots start", () => change({ wait_for_player: false })),
    ],
  };
}
