// A table before its start.

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { duration } from "../ui/words.js";
import { pens } from "./pen.js";

function termsOf({ move_seconds: seconds, scramble, private: isPrivate }) {
  return [
    seconds ? `${duration(seconds)} a move` : "no clock",
    scramble && (scramble === "race" ? "a race" : "in turn"),
    isPrivate && "private",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** `scene.seating(seat)` gives the action that takes a seat, if this viewer may. */
export function waitingYard(scene) {
  const { seats, options } = scene.table;
  const sign = h("div.middle", null, h("p.sign", null, termsOf(options)));
  return pens(scene, sign, (seat) => {
    const sit = scene.seating?.(seat);
    const state = { open: "free", reserved: "reserved" }[seats[seat].kind] ?? "ready";
    return {
      holdings: sit ? button("Sit here", sit, { look: "primary" }) : h("span.tag", null, state),
    };
  });
}
