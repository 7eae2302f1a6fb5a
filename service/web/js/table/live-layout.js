// The layout of a table at which people play.

import { mismatchNotice } from "../evidence/mismatch.js";
import { h } from "../ui/dom.js";

/** The play area takes the focus when a redraw removes the button that had it. */
export const liveLayout = (id, playArea, aside) =>
  h(
    "div.table-layout",
    null,
    h("div.play-area", { tabindex: -1 }, mismatchNotice(id), playArea),
    h("aside", null, aside),
  );

/** Scroll the board and the hand into view. If both do not fit, the hand matters more. */
export function showPlayArea(root) {
  if (!root.querySelector(".hand-controls")) return;
  for (const part of [".board", ".hand-controls"])
    root.querySelector(part).scrollIntoView({ block: "nearest" });
}
