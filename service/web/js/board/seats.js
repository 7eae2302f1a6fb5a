// The frame of every game's board: a middle area, and a hen and a panel for each seat.

import { ordinal } from "../common/text.js";
import { art, henOf, icon } from "../ui/art.js";
import { h } from "../ui/dom.js";

/** @param {Scene} scene */
function drawSeat(
  { table, names, briefNames, bubbles, controls },
  seat,
  { holdings, tags, marker, isHenHidden, growth = 1 },
) {
  const { kind } = table.seats[seat];
  // On a phone, a house bot's icon stands for the word.
  const shortName = kind === "bot" ? names[seat].replace(" bot", "") : briefNames[seat];
  const isAwaited = table.awaiting.includes(seat);
  const hasWon = table.result?.winners.includes(seat);
  const isYou = table.you === seat;
  const bubble = !table.result && bubbles[seat];
  const notes = [
    table.result?.winners.length > 0 && ordinal(table.result.ranks[seat]),
    table.left.includes(seat) && "left",
    ...(tags || []),
  ];
  const classes = {
    awaited: isAwaited,
    winner: hasWon,
    you: isYou,
    vacant: kind === "open" || kind === "reserved",
  };
  return h(
    "section.seat",
    { key: seat, "aria-label": names[seat], class: classes },
    h(
      "div.avatar",
      { vars: { growth } },
      h("span.hen", { class: { hidden: isHenHidden } }, henOf(seat)),
      marker && h("span.marker", { key: marker }, art(marker)),
      hasWon && h("span.marker.prize", null, art("rosette")),
      bubble &&
        !marker &&
        h("p.bubble", { key: bubble.seq, "aria-hidden": true }, h("bdi", null, bubble.text)),
    ),
    h(
      "div.seat-panel",
      null,
      h(
        "h3",
        { title: names[seat] },
        kind === "bot" && h("span", { role: "img", "aria-label": "House bot" }, icon("bot")),
        h("bdi", null, names[seat]),
        shortName !== names[seat] && h("span.short-name", { dir: "auto" }, shortName),
        isYou && controls && h("small", null, "you"),
      ),
      h("div.holdings", null, holdings),
      h(
        "p.tags",
        null,
        isAwaited && h("span.tag.turn", null, icon("play"), "to move"),
        notes.filter(Boolean).map((note) => h("span.tag", { key: note }, note)),
      ),
    ),
  );
}

const confetti = () =>
  h(
    "div.confetti",
    null,
    [3, 0, 6, 2, 7, 1, 5, 4].map((delay) => art(delay % 2 ? "egg" : "chick", { vars: { delay } })),
  );

/**
 * Draw `middle`, then the seats. `contentsOf(seat)` gives a seat's `holdings`, and optionally
 * `tags`, a `marker` drawn beside its hen, the hen's `growth`, and `isHenHidden`.
 */
export function boardWithSeats(scene, middle, contentsOf) {
  const { seats, result, you } = scene.table;
  return h(
    "div.board",
    { "data-seats": seats.length, vars: { seats: seats.length } },
    h("div.sky", null, middle),
    h(
      "div.seats",
      null,
      seats.map(({ seat }) => drawSeat(scene, seat, contentsOf(seat))),
    ),
    scene.isLive && result?.winners.includes(you) && confetti(),
  );
}
