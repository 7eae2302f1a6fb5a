// A game's rules, in a dialog.

import { pictures } from "../board/cards.js";
import { iconButton } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

export function showRules({ title, rules: { aim, entries, rulings } }) {
  const entry = ([drawings, name, text]) =>
    h("li", null, pictures(drawings), h("p", null, h("strong", null, name), text));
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

export const rulesButton = (game, props) =>
  iconButton("Rules", "book", () => showRules(game), props);
