// The Cluk Cluk board: the event card, and each chicken with its size, plate and eggs.

import { card, cardRow } from "../../board/cards.js";
import { boardWithSeats } from "../../board/seats.js";
import { countOf } from "../../common/text.js";
import { art } from "../../ui/art.js";
import { h } from "../../ui/dom.js";
import { DAYS } from "./narration.js";
import { WEIGHTS } from "./state.js";

const MAX_SIZE_SHOWN = 5;

export const feedCard = (name, props) => card(name, { corner: WEIGHTS[name], ...props });

function eventCard({ table, news }) {
  const { event } = table.view;
  const [title, effect] = table.result
    ? ["The day is done", ""]
    : (DAYS[event] ?? ["Dawn", "The decks are being shuffled."]);
  return h(
    "div.middle",
    null,
    h(
      "div.day",
      { key: table.turn, "data-day": table.result ? null : event },
      art(table.result ? "barn" : (event ?? "barn")),
      h("p", null, h("strong", null, title), effect, news && h("small", null, news)),
    ),
  );
}

function plate(cards) {
  return h(
    "div.plate",
    { role: "group", "aria-label": "Plate" },
    cards.length ? cards.map((name) => feedCard(name)) : h("small", null, "empty"),
  );
}

/** @param {Scene} scene */
export function drawBoard(scene) {
  const { view, you, result } = scene.table;
  const largest = Math.max(...view.sizes);
  return boardWithSeats(scene, eventCard(scene), (seat) => ({
    growth: result ? 1 : 0.72 + 0.12 * Math.min(view.sizes[seat], MAX_SIZE_SHOWN),
    marker: view.hiding[seat] && !result && "hide",
    isHenHidden: view.hiding[seat] && !result,
    tags: !result && [
      view.hiding[seat] && "hiding",
      view.hoarding[seat] && "hoarding",
      view.passed[seat] && "passed",
    ],
    holdings: [
      !result && plate(view.plates[seat]),
      h(
        "div.tallies",
        null,
        h(
          "span.eggs",
          { key: view.eggs[seat], role: "img", "aria-label": countOf(view.eggs[seat], "egg") },
          art("egg"),
          view.eggs[seat],
        ),
        !result &&
          h(
            "span.size",
            { class: { largest: largest > 0 && view.sizes[seat] === largest } },
            `size ${view.sizes[seat]}`,
          ),
      ),
      h(
        "div.held",
        null,
        seat !== you && [
          cardRow("Hand", scene.openViews?.[seat].hand, view.hand_sizes[seat]),
          cardRow("Stash", scene.openViews?.[seat].stash, view.stash_sizes[seat], "hoard"),
        ],
      ),
    ],
  }));
}
