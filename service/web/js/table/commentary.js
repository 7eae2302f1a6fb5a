// The list of what has happened in a game.

import { art } from "../ui/art.js";
import { h } from "../ui/dom.js";

const MAX_LINES_SHOWN = 80;

/** Show the first `lineCount` of `lines`, newest first. With `pick`, each line is a button. */
export function commentary(lines, lineCount, pick) {
  const item = ({ seq, text, drawing, isHeading }) => {
    const content = [drawing ? art(drawing) : h("span.art"), h("span", null, text)];
    return h(
      "li",
      { key: seq, class: { major: isHeading } },
      pick
        ? h("button", { type: "button", tabindex: -1, onclick: () => pick(seq) }, content)
        : h("div", null, content),
    );
  };
  return h(
    "section.panel.commentary",
    null,
    h("h2", null, "Commentary"),
    // The key replaces the region when the first lines load, so screen readers skip those lines.
    h(
      "div.scroll",
      { key: lineCount > 0, role: pick ? "group" : "log", tabindex: 0, "aria-label": "Commentary" },
      h(
        "ol",
        null,
        lines
          .slice(Math.max(lineCount - MAX_LINES_SHOWN, 0), lineCount)
          .reverse()
          .map(item),
      ),
    ),
  );
}
