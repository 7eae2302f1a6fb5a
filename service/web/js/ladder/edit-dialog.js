// The dialog in which a host changes a ladder's roster and terms.

import { serverGames } from "../api/rules.js";
import { dialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { submitHandler } from "../ui/forms.js";
import { ladderFields } from "./form-fields.js";
import { changedTerms, valuesOf } from "./form-values.js";

/** `save` is called with the terms that changed. Terms that may no longer change are left out. */
export async function editDialog(ladder, save) {
  const game = (await serverGames()).find(({ name }) => name === ladder.game);
  const values = valuesOf(ladder);
  const hasFixedRoster = ladder.schedule === "round_robin" && ladder.phase === "playing";
  return dialog("Edit this ladder", (close) => {
    const onsubmit = submitHandler(() => save(changedTerms(ladder, values)).then(close));
    const form = h("form.form", { onsubmit });
    const draw = () => {
      const fields = ladderFields(values, draw);
      patch(
        form,
        fields.name(),
        hasFixedRoster
          ? h("small", null, "The round robin has started, so its roster and games are fixed.")
          : [fields.bots(game), fields.entry(), fields.length()],
        fields.timetable(),
        h("button.button.primary", null, "Save"),
      );
    };
    draw();
    return form;
  });
}
