// A Piou Piou seat's hand, and the buttons for its moves.

import { card, moveButton } from "../../board/cards.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/fields.js";
import { COSTS } from "./state.js";

const MAX_CLUCK_LENGTH = 40;

export function drawHandControls(scene) {
  const {
    table: { view },
    controls,
  } = scene;
  const canDiscard = controls?.legal.some(({ type }) => type === "discard");
  const picked = canDiscard ? controls.choice.index : undefined;
  const hand = view.hand.map((name, index) =>
    card(name, {
      pressed: index === picked,
      ...(controls && {
        action: canDiscard
          ? () => controls.choose({ index: index === picked ? undefined : index })
          : null,
      }),
    }),
  );
  const isFoxTarget = view.fox?.target === scene.table.you;
  return [
    h("div.hand", { role: "group", "aria-label": "Hand" }, hand),
    controls && (isFoxTarget ? foxAnswers(controls) : turnMoves(scene, view.hand[picked])),
  ];
}

function foxAnswers({ actionFor }) {
  return h(
    "div.moves",
    { key: "answers" },
    moveButton("Chase the fox off", COSTS.defend, actionFor({ type: "defend" })),
    moveButton("Give up an egg", ["egg"], actionFor({ type: "concede" }), "second"),
  );
}

function hatchOnEnter({ key, isComposing }) {
  if (key === "Enter" && !isComposing) document.getElementById("hatch").click();
}

function turnMoves({ controls, names }, picked) {
  const { legal, actionFor, choice, choose, send } = controls;
  const steals = legal.filter(({ type }) => type === "steal");
  if (choice.isChoosingTarget && steals.length) {
    return h(
      "div.moves",
      { key: "aiming" },
      steals.map((move) => moveButton(`Fox to ${names[move.target]}`, ["fox"], () => send(move))),
      button("Back", () => choose({})),
    );
  }
  const steal =
    steals.length > 1 ? () => choose({ isChoosingTarget: true }) : actionFor({ type: "steal" });
  const hatch =
    actionFor({ type: "hatch" }) &&
    (() => {
      const cluck = document.getElementById("cluck").value.trim();
      return send({ type: "hatch", ...(cluck && { cluck }) });
    });
  const discard = picked && actionFor({ type: "discard", card: picked });
  return h(
    "div.moves",
    { key: "turns" },
    moveButton("Lay an egg", COSTS.lay, actionFor({ type: "lay" })),
    Object.assign(moveButton("Hatch a chick", COSTS.hatch, hatch), { id: "hatch" }),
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
          maxlength: MAX_CLUCK_LENGTH,
          placeholder: "Cluck cluck!",
          autocomplete: "off",
          enterkeyhint: "send",
          onkeydown: hatchOnEnter,
        }),
      ),
  );
}
