// A seat in the yard: its hen, its name and whatever the game puts in its pen.

import { art, henOf, icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { ordinal } from "../ui/words.js";

function pen({ table, names, bubbles, controls }, seat, { holdings, tags, visitor, growth = 1 }) {
  const { kind } = table.seats[seat];
  const isAwaited = table.awaiting.includes(seat);
  const hasWon = table.result?.winners.includes(seat);
  const isYou = table.you === seat;
  const bubble = !table.result && bubbles[seat];
  const notes = [
    table.result?.winners.length > 0 && ordinal(table.result.ranks[seat]),
    table.left.includes(seat) && "left",
    ...(tags || []),
  ];
  const looks = {
    awaited: isAwaited,
    winner: hasWon,
    you: isYou,
    vacant: kind === "open" || kind === "reserved",
  };
  return h(
    "section.pen",
    { key: seat, "aria-label": names[seat], class: looks },
    h(
      "div.roamer",
      { vars: { growth } },
      h("span.hen", { class: { hidden: visitor === "hide" } }, henOf(seat)),
      visitor && h("span.visitor", { key: visitor }, art(visitor)),
      hasWon && h("span.visitor.prize", null, art("rosette")),
      bubble &&
        !visitor &&
        h("p.bubble", { key: bubble.seq, "aria-hidden": true }, h("bdi", null, bubble.text)),
    ),
    h(
      "div.coop",
      null,
      h(
        "h3",
        { title: names[seat] },
        kind === "bot" && h("span", { role: "img", "aria-label": "House bot" }, icon("bot")),
        h("bdi", null, names[seat]),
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
    [3, 0, 6, 2, 7, 1, 5, 4].map((lag) => art(lag % 2 ? "egg" : "chick", { vars: { lag } })),
  );

/** The whole yard: the game's `middle`, then every pen in seat order. */
export function pens(scene, middle, furnish) {
  const { seats, result, you } = scene.table;
  return h(
    "div.yard",
    { "data-seats": seats.length, vars: { seats: seats.length } },
    h("div.sky", null, middle),
    h(
      "div.pens",
      null,
      seats.map(({ seat }) => pen(scene, seat, furnish(seat))),
    ),
    scene.isLive && result?.winners.includes(you) && confetti(),
  );
}
