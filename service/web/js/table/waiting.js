// The board of a table that is waiting for players.

import { boardWithSeats } from "../board/seats.js";
import { formatDuration } from "../common/text.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

function describeOptions(game, options) {
  const { move_seconds: seconds, private: isPrivate } = options;
  return [
    seconds ? `${formatDuration(seconds)} a move` : "no clock",
    game.options.describe?.(options),
    isPrivate && "private",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** `scene.sitAction(seat)` gives the action that takes a seat, if the viewer may take it. */
export function waitingBoard(scene) {
  const { seats, options } = scene.table;
  const sign = h("div.middle", null, h("p.sign", null, describeOptions(scene.game, options)));
  return boardWithSeats(scene, sign, (seat) => {
    const sit = scene.sitAction?.(seat);
    const state = { open: "free", reserved: "reserved" }[seats[seat].kind] ?? "ready";
    return {
      holdings: sit ? button("Sit here", sit, { variant: "primary" }) : h("span.tag", null, state),
    };
  });
}
