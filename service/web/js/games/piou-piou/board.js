// The Piou Piou board: the piles, and each seat's eggs and chicks.

import { card, cardRow, pile } from "../../board/cards.js";
import { boardWithSeats } from "../../board/seats.js";
import { countOf } from "../../common/text.js";
import { art } from "../../ui/art.js";
import { h } from "../../ui/dom.js";

const CHICKS_TO_WIN = 3;
const MAX_EGGS_SHOWN = 4;

function eggsAndChicks(eggs, chicks) {
  const label = `${countOf(eggs, "egg")}, ${countOf(chicks, "chick")} of ${CHICKS_TO_WIN}`;
  const chickSlot = (_, n) =>
    n < chicks
      ? h("span.chick-slot.hatched", null, art("chick"))
      : h("span.chick-slot", null, art("chick"));
  return h(
    "div.eggs-and-chicks",
    { role: "img", "aria-label": label },
    h("div.chick-slots", null, Array.from({ length: CHICKS_TO_WIN }, chickSlot)),
    h(
      "div.egg-row",
      null,
      Array.from({ length: Math.min(eggs, MAX_EGGS_SHOWN) }, () => art("egg")),
      h("b", null, eggs ? countOf(eggs, "egg") : "no eggs"),
    ),
  );
}

/** @param {Scene} scene */
export function drawBoard(scene) {
  const { view } = scene.table;
  const top = view.discard_pile.at(-1);
  const middle = h(
    "div.middle",
    null,
    pile(view.draw_pile ? card(null) : h("span.card.gap"), view.draw_pile, "to draw"),
    pile(
      top ? card(top, { key: view.discard_pile.length }) : h("span.card.gap"),
      view.discard_pile.length,
      "played",
    ),
    pile(h("span.basket", null, art("egg"), art("egg"), art("egg")), view.supply, "eggs left"),
  );
  return boardWithSeats(scene, middle, (seat) => ({
    marker: view.fox?.target === seat && !scene.table.result && "fox",
    holdings: [
      eggsAndChicks(view.eggs[seat], view.chicks[seat]),
      seat !== scene.table.you &&
        cardRow("Hand", scene.openViews?.[seat].hand, view.hand_sizes[seat]),
    ],
  }));
}
