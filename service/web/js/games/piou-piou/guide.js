// Piou Piou for a first game: its lessons, and each move in a player's words and pictures.

import { COSTS } from "./state.js";

/** @type {Lesson[]} */
export const LESSONS = [
  {
    name: "aim",
    when: () => true,
    pictures: [["chick", "chick", "chick"], ["rosette"]],
    text: "Three chicks win.",
  },
  {
    name: "collect",
    when: ({ turn, legal }) => turn === 1 && !legal.some(({ type }) => type === "lay"),
    pictures: [COSTS.lay, ["egg"]],
    text: "First collect these, for an egg.",
  },
  {
    name: "limit",
    when: ({ turn, options }) => turn > options.max_turns - 10,
    pictures: [["chick", "egg"], ["rosette"]],
    text: "The last turns! Then the most chicks win, or else the most eggs.",
  },
  {
    name: "lay",
    move: "lay",
    pictures: [COSTS.lay, ["egg"]],
    text: "You have all three. Lay an egg!",
  },
  {
    name: "swap",
    move: "discard",
    text: "Swap this card for a new one. Tap the card that glows.",
  },
  {
    name: "hatch",
    move: "hatch",
    pictures: [[...COSTS.hatch, "egg"], ["chick"]],
    text: "Two hens hatch your egg.",
  },
  {
    name: "steal",
    move: "steal",
    pictures: [["fox"], ["egg"]],
    text: "Your fox can steal an egg.",
  },
  {
    name: "defend",
    move: "defend",
    pictures: [COSTS.defend, ["fox"]],
    text: "A fox! Two roosters chase it off.",
  },
  {
    name: "concede",
    move: "concede",
    pictures: [["egg"], ["fox"]],
    text: "A fox! Only two roosters stop it. Give up the egg.",
  },
];

/** @type {GameParts["guide"]["choiceOf"]} */
export function choiceOf({ type, card, target }, { briefNames }) {
  const [label, drawings] = {
    lay: ["Lay an egg", COSTS.lay],
    hatch: ["Hatch a chick", [...COSTS.hatch, "egg"]],
    steal: [target === undefined ? "Send the fox" : `Fox to ${briefNames[target]}`, COSTS.steal],
    defend: ["Chase the fox off", COSTS.defend],
    concede: ["Give up an egg", ["egg"]],
    discard: card ? [`Swap the ${card}`, [card]] : ["Tap a card to swap it", []],
  }[type];
  return { label, drawings };
}
