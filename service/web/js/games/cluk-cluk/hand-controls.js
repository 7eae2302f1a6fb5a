// A Cluk Cluk seat's hand and stash. Each tap narrows the legal moves, until one is left.

import { card, moveButton } from "../../board/cards.js";
import { matchingMoves } from "../../board/moves.js";
import { h } from "../../ui/dom.js";
import { feedCard } from "./board.js";
import { choiceOf, feedLabel } from "./guide.js";

const QUESTIONS = {
  hoard: "Your next feed card goes to your stash, to eat in a later round.",
  hide: "The farmer cannot find you this round.",
  take: "Take which feed?",
  shove: "Shove which feed?",
  eat: "Eating from your stash costs no action card.",
};

/** @param {Scene} scene */
export function drawHandControls(scene) {
  const {
    table: { view },
    controls,
  } = scene;
  const choice = controls ? legalChoice(controls) : {};
  const pickable = (draw, cards, partOf) =>
    [...new Set(cards)].map((name) => {
      const part = partOf(name);
      const pressed = matchingMoves([choice], part).length > 0;
      const copies = cards.filter((other) => other === name).length;
      const action = matchingMoves(controls?.legal ?? [], part).length
        ? () => controls.choose(pressed ? {} : part)
        : null;
      const state = controls && {
        action,
        whyOff: controls.whyNone || whyOff(part.type, scene.table),
        isSuggested: !pressed && controls.suggests(part),
      };
      return draw(name, { copies, pressed, ...state });
    });
  return [
    h(
      "div.hand",
      null,
      h(
        "div.group",
        { role: "group", "aria-label": "Hand" },
        view.hand.length ? pickable(card, view.hand, (type) => ({ type })) : h("span.card.gap"),
      ),
      view.stash.length > 0 &&
        h(
          "div.group.stash",
          { role: "group", "aria-label": "Stash" },
          h("small", null, "Stash"),
          pickable(feedCard, view.stash, (name) => ({ type: "eat", card: name })),
        ),
    ),
    controls &&
      h(
        "div.moves.scramble",
        null,
        h("p.question", null, question(controls, choice)),
        // Pass comes first, so that it stays in its place however many choices follow.
        moveButton("Pass", [], controls.actionFor({ type: "pass" }), {
          variant: "second",
          whyOff: controls.whyNone,
          isSuggested: controls.suggests({ type: "pass" }),
        }),
        h(
          "div.choices",
          null,
          controls.steadyButtons(JSON.stringify(choice), offers(scene, choice)),
        ),
      ),
  ];
}

/**
 * The part of the choice that is still legal. In a race, another player may take the feed first.
 */
function legalChoice({ legal, choice }) {
  return [choice, { type: choice.type }].find((part) => matchingMoves(legal, part).length) ?? {};
}

function question({ legal, holdUp }, choice) {
  if (!legal.length) return holdUp || "The other chickens are scrambling.";
  if (choice.type === "shove" && choice.card) return `Shove the ${choice.card} feed to whom?`;
  return (
    QUESTIONS[choice.type] ??
    (legal.length > 1 ? "Tap a card to play it, or pass." : "Nothing to play just now.")
  );
}

/**
 * Why a card cannot be played while the player is awaited.
 * @param {string} type
 * @param {Snapshot} table
 */
function whyOff(type, { view, you }) {
  if (type === "eat") return "You saved this just now. You can eat it from the next round on.";
  if (view.played[you]) return "You have played a card in this round already.";
  return type === "take"
    ? "No other plate has feed to take."
    : "There is no feed that you can shove to another plate.";
}

/**
 * @param {Scene} scene
 * @returns {Offer[]}
 */
function offers(scene, choice) {
  const { controls, briefNames } = scene;
  const moves = choice.type ? matchingMoves(controls.legal, choice) : [];
  if (choice.type === "shove" && !choice.card) {
    const feeds = new Map(moves.map((move) => [`${move.source}/${move.card}`, move]));
    return [...feeds.values()].map(({ type, source, card: name }) => {
      const part = { type, source, card: name };
      const action = () => controls.choose(part);
      return { label: feedLabel(part, scene), drawings: [name], action, part };
    });
  }
  return moves.map((move) => {
    const label =
      { take: feedLabel(move, scene), shove: `To ${briefNames[move.target]}` }[move.type] ??
      choiceOf(move, scene).label;
    const action = () => controls.send(move);
    return { label, drawings: [move.card ?? move.type], action, part: move };
  });
}
