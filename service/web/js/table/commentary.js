// The list of what has happened in a game.

import { art } from "../ui/art.js";
import { h } from "../ui/dom.js";

const LINES_A_BATCH = 80;
const NEAR_END_PX = 300;

/**
 * Returns `draw(lines, lineCount, pick)`, which shows the first `lineCount` of `lines`, newest first.
 * With `pick`, each line is a button. A game can have thousands of lines, so older ones are added
 * as the user scrolls to them.
 */
export function createCommentary(redraw) {
  let shown = LINES_A_BATCH;
  return (lines, lineCount, pick) => {
    const onscroll = ({ target: { scrollHeight, scrollTop, clientHeight } }) => {
      if (shown >= lineCount || scrollHeight - scrollTop - clientHeight > NEAR_END_PX) return;
      shown += LINES_A_BATCH;
      redraw();
    };
    return commentary(lines.slice(Math.max(lineCount - shown, 0), lineCount), pick, onscroll);
  };
}

function commentary(lines, pick, onscroll) {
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
      {
        key: lines.length > 0,
        onscroll,
        role: pick ? "group" : "log",
        tabindex: 0,
        "aria-label": "Commentary",
      },
      h("ol", null, lines.map(item).reverse()),
    ),
  );
}
