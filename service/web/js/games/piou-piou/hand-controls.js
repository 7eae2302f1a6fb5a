// A Piou Piou seat's hand, and the buttons for its moves.

import { card, moveButton } from "../../board/cards.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/fields.js";
import { choiceOf } from "./guide.js";
import { whyOff } from "./why-off.js";

const MAX_CLUCK_LENGTH = 40;

/** @param {Scene} scene */
export function drawHandControls(scene) {
  const { table, controls } = scene;
  const { view } = table;
  const canDiscard = controls?.legal.some(({ type }) => type === "discard");
  const picked = canDiscard ? controls.choice.index : undefined;
  const hand = view.hand.map((name, index) =>
    card(name, {
      pressed: index === picked,
      ...(controls && {
        action: canDiscard
          ? () => controls.choose({ index: index === picked ? undefined : index })
          : null,
        whyOff: controls.whyNone || "Answer the fox first.",
        isSuggested:
          controls.suggests({ card: name }) &&
          index === view.hand.indexOf(name) &&
          name !== view.hand[picked],
      }),
    }),
  );
  const isFoxTarget = view.fox?.target === table.you;
  return [
    h("div.hand", { role: "group", "aria-label": "Hand" }, hand),
    controls && (isFoxTarget ? foxAnswers(scene) : turnMoves(scene, view.hand[picked])),
  ];
}

/**
 * The button for the moves that have the fields of `part`. `options.action` replaces sending one.
 * @param {Scene} scene
 * @param {Move} part
 * @param {Props} [options]
 */
function buttonFor(scene, part, { action = scene.controls.actionFor(part), ...options } = {}) {
  const { table, controls } = scene;
  const { label, drawings } = choiceOf(part, scene);
  return moveButton(label, drawings, action, {
    whyOff: controls.whyNone || whyOff(part.type, table),
    isSuggested: controls.suggests(part),
    ...options,
  });
}

const foxAnswers = (scene) =>
  h(
    "div.moves",
    { key: "answers" },
    buttonFor(scene, { type: "defend" }),
    buttonFor(scene, { type: "concede" }, { variant: "second" }),
  );

function hatchOnEnter({ key, isComposing }) {
  if (key === "Enter" && !isComposing) document.getElementById("hatch").click();
}

/** @param {Scene} scene */
function turnMoves(scene, picked) {
  const { legal, actionFor, choice, choose, send } = scene.controls;
  const steals = legal.filter(({ type }) => type === "steal");
  if (choice.isChoosingTarget && steals.length) {
    return h(
      "div.moves",
      { key: "aiming" },
      steals.map((move) => buttonFor(scene, move)),
      button("Back", () => choose({})),
    );
  }
  const steal =
    steals.length > 1 ? () => choose({ isChoosingTarget: true }) : actionFor({ type: "steal" });
  const hatch =
    actionFor({ type: "hatch" }) &&
    (() => {
      const cluck = /** @type {HTMLInputElement} */ (document.getElementById("cluck")).value.trim();
      return send({ type: "hatch", ...(cluck && { cluck }) });
    });
  return h(
    "div.moves",
    { key: "turns" },
    buttonFor(scene, { type: "lay" }),
    buttonFor(scene, { type: "hatch" }, { action: hatch, id: "hatch" }),
    buttonFor(scene, { type: "steal" }, { action: steal }),
    buttonFor(scene, { type: "discard", card: picked }),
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
