// A game's rules, in a dialog.

import { art } from "../ui/art.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

export function showRules({ title, rules: { aim, entries, rulings } }) {
  const entry = ([drawings, name, text]) =>
    h(
      "li",
      null,
      h(
        "span.drawings",
        null,
        drawings.map((drawing) => art(drawing)),
      ),
      h("p", null, h("strong", null, name), text),
    );
  return dialog(`How to play ${title}`, () => [
    h("p", null, aim),
    h("ul.rules", null, entries.map(entry)),
    h("h3", null, "House rulings"),
    h(
      "ul.rulings",
      null,
      [...rulings, "Three timeouts in a row count as resigning."].map((text) =>
        h("li", null, text),
      ),
    ),
  ]);
}
