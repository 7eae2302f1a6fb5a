// The dialog in which a host changes a ladder's roster and terms.

import { serverGames } from "../api/rules.js";
import { countOf, joinWords } from "../common/text.js";
import { botOf } from "../games/house-bots.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { submitHandler } from "../ui/forms.js";
import { ladderFields } from "./form-fields.js";
import { changedTerms, removedFrom, requireFutureTimes, valuesOf } from "./form-values.js";
import { requireRoster } from "./roster-field.js";

const isAmong = (names, name) =>
  names.some((other) => other.localeCompare(name, "en", { sensitivity: "accent" }) === 0);

/** The terms that the server would refuse to change. */
function fixedTerms(ladder) {
  const hasGames = ladder.standings.some((row) => row.first_paired_at);
  const hasBegun = ladder.has_started && (ladder.starts_at || ladder.schedule === "round_robin");
  return [hasGames && "move_seconds", (hasGames || hasBegun) && "starts_at"].filter(Boolean);
}

/** Resolves to the roster to save, or to nothing if the host backs out. */
function confirmRoster({ standings }, allowed) {
  const players = standings.filter(({ kind, status }) => kind === "player" && status !== "removed");
  const dropped = [...new Set(players.map(({ player }) => player))].filter(
    (name) => !isAmong(allowed, name),
  );
  if (!dropped.length) return allowed;
  return dialog(`Remove ${countOf(dropped.length, "entrant")}?`, (close) => [
    h(
      "p",
      null,
      `The new list leaves out ${joinWords(dropped)}. To let one back later, add the name again.`,
    ),
    h(
      "div.row",
      null,
      button("Keep them too", () => close([...dropped, ...allowed]), {
        variant: "primary",
        autofocus: true,
      }),
      button("Remove them", () => close(allowed)),
    ),
  ]);
}

/** One who was removed comes back when added to the terms, so it must be taken out of them first. */
async function dropRemoved(ladder, terms, save) {
  const removed = removedFrom(ladder);
  const spellings = { allowed: String, bots: botOf };
  for (const [term, spell] of Object.entries(spellings)) {
    const returns = (name) => removed.has(name) && isAmong(terms[term] ?? [], spell(name));
    if (ladder[term]?.some(returns))
      await save({ [term]: ladder[term].filter((name) => !returns(name)).map(spell) });
  }
}

/** `save` is called with the terms that changed. Terms that may no longer change are not offered. */
export async function editDialog(ladder, save) {
  const game = (await serverGames()).find(({ name }) => name === ladder.game);
  const values = valuesOf(ladder);
  const hasFixedRoster = ladder.schedule === "round_robin" && ladder.has_started;
  return dialog("Edit this ladder", (close) => {
    const onsubmit = submitHandler(async () => {
      await requireRoster(values, draw);
      const terms = changedTerms(ladder, values);
      requireFutureTimes(terms);
      if (terms.allowed && !(terms.allowed = await confirmRoster(ladder, terms.allowed))) return;
      await dropRemoved(ladder, terms, save);
      close(await save(terms));
    });
    const form = h("form.form", { onsubmit });
    function draw() {
      const fields = ladderFields(values, draw, fixedTerms(ladder));
      patch(
        form,
        fields.name(),
        hasFixedRoster
          ? h("small", null, "The round robin has started, so its roster and games are fixed.")
          : [fields.bots(game), fields.roster(), fields.code(), fields.length()],
        fields.timetable(),
        h("button.button.primary", null, "Save"),
      );
    }
    draw();
    return form;
  });
}
