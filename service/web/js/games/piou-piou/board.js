// Piou Piou's yard, and the hand and moves of the seat whose eyes we have.

import { card, cardRow, moveButton, pile } from "../../table/cards.js";
import { pens } from "../../table/pen.js";
import { art } from "../../ui/art.js";
import { button, field } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { COSTS } from "./fold.js";

const CHICKS_TO_WIN = 3;
const EGGS_DRAWN = 4;
const CLUCK_LENGTH = 40;

function brood(eggs, chicks) {
  const label = `${counted(eggs, "egg")}, ${counted(chicks, "chick")} of ${CHICKS_TO_WIN}`;
  const perch = (_, n) =>
    n < chicks ? h("span.perch.hatched", null, art("chick")) : h("span.perch", null, art("chick"));
  return h(
    "div.brood",
    { role: "img", "aria-label": label },
    h("div.perches", null, Array.from({ length: CHICKS_TO_WIN }, perch)),
    h(
      "div.clutch",
      null,
      Array.from({ length: Math.min(eggs, EGGS_DRAWN) }, () => art("egg")),
      h("b", null, eggs ? counted(eggs, "egg") : "no eggs"),
    ),
  );
}

export function yard(scene) {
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
  return pens(scene, middle, (seat) => ({
    visitor: view.fox?.target === seat && !scene.table.result && "fox",
    holdings: [
      brood(view.eggs[seat], view.chicks[seat]),
      seat !== scene.table.you &&
        cardRow("Hand", scene.secrets?.[seat].hand, view.hand_sizes[seat]),
    ],
  }));
}

export function dock(scene) {
  const {
    table: { view },
    controls,
  } = scene;
  const canDiscard = controls?.legal.some(({ type }) => type === "discard");
  const picked = canDiscard ? controls.choice.place : undefined;
  const hand = view.hand.map((name, place) =>
    card(name, {
      pressed: place === picked,
      ...(controls && {
        action: canDiscard
          ? () => controls.choose({ place: place === picked ? undefined : place })
          : null,
      }),
    }),
  );
  const isHunted = view.fox?.target === scene.table.you;
  return [
    h("div.hand", { role: "group", "aria-label": "Hand" }, hand),
    controls && (isHunted ? answers(controls) : turns(scene, view.hand[picked])),
  ];
}

function answers({ offer }) {
  return h(
    "div.moves",
    { key: "answers" },
    moveButton("Chase the fox off", COSTS.defend, offer({ type: "defend" })),
    moveButton("Give up an egg", ["egg"], offer({ type: "concede" }), "second"),
  );
}

function turns({ controls, names }, picked) {
  const { legal, offer, choice, choose, send } = controls;
  const steals = legal.filter(({ type }) => type === "steal");
  if (choice.aiming && steals.length) {
    return h(
      "div.moves",
      { key: "aiming" },
      steals.map((move) => moveButton(`Fox to ${names[move.target]}`, ["fox"], () => send(move))),
      button("Back", () => choose({})),
    );
  }
  const steal = steals.length > 1 ? () => choose({ aiming: true }) : offer({ type: "steal" });
  const hatch =
    offer({ type: "hatch" }) &&
    (() => {
      const cluck = document.getElementById("cluck").value.trim();
      return send({ type: "hatch", ...(cluck && { cluck }) });
    });
  const discard = picked && offer({ type: "discard", card: picked });
  return h(
    "div.moves",
    { key: "turns" },
    moveButton("Lay an egg", COSTS.lay, offer({ type: "lay" })),
    moveButton("Hatch a chick", COSTS.hatch, hatch),
    moveButton("Send the fox", COSTS.steal, steal),
    moveButton(
      picked ? `Swap the ${picked}` : "Tap a card to swap it",
      picked ? [picked] : [],
      discard,
    ),
    hatch &&
      field(
        "Your cluck",
        h("input", {
          id: "cluck",
          maxlength: CLUCK_LENGTH,
          placeholder: "Cluck cluck!",
          autocomplete: "off",
        }),
      ),
  );
}
