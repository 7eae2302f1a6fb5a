// Why a move of Piou Piou cannot be made on the player's own turn.

import { joinWords } from "../../common/text.js";
import { COSTS } from "./state.js";

/** The cards that a hand lacks for a move, in words: ["a nest"], ["one more hen"]. */
function lacking(hand, type) {
  const count = (cards, name) => cards.filter((card) => card === name).length;
  return [...new Set(COSTS[type])].flatMap((name) => {
    const [needed, held] = [count(COSTS[type], name), count(hand, name)];
    if (held >= needed) return [];
    return held ? `one more ${name}` : needed > 1 ? `two ${name}s` : `a ${name}`;
  });
}

/** @type {(type: string, table: Snapshot) => string} */
export function whyOff(type, { view, you }) {
  if (type === "discard") return "First tap the card that you want to swap.";
  const needs = lacking(view.hand, type);
  if (type === "hatch" && !view.eggs[you]) needs.unshift("an egg");
  if (needs.length) return `You need ${joinWords(needs)}.`;
  return type === "steal" ? "Nobody has an egg to steal." : "There are no eggs left.";
}
