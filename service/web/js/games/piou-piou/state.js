// The state of Piou Piou, built from its events, whole or redacted. It does not check the rules.

import { addAt, updateAt, withoutCards } from "../../common/arrays.js";

const EGG_TOKENS = 18;

export const COSTS = {
  lay: ["rooster", "hen", "nest"],
  hatch: ["hen", "hen"],
  steal: ["fox"],
  defend: ["rooster", "rooster"],
  concede: [],
};

export function setup(seats) {
  const none = Array(seats).fill(0);
  return {
    hands: Array(seats).fill([]),
    eggs: none,
    chicks: none,
    pile: 47,
    discards: [],
    fox: null,
  };
}

export function evolve(state, { type, data }) {
  switch (type) {
    case "shuffled":
      return { ...state, pile: data.count, discards: [] };
    case "drew": {
      const cards = data.cards ?? [null, null, null, null].slice(0, data.count);
      const hands = updateAt(state.hands, data.seat, (hand) => [...hand, ...cards]);
      return { ...state, hands, pile: state.pile - data.count };
    }
    case "moved":
      return play(state, data.seat, data.move);
    default:
      return state;
  }
}

function play(state, seat, move) {
  const cards = move.type === "discard" ? [move.card] : COSTS[move.type];
  const hands = updateAt(state.hands, seat, (hand) => withoutCards(hand, ...cards));
  const next = { ...state, hands, discards: [...state.discards, ...cards], fox: null };
  switch (move.type) {
    case "lay":
      return { ...next, eggs: addAt(state.eggs, seat, 1) };
    case "hatch":
      return { ...next, eggs: addAt(state.eggs, seat, -1), chicks: addAt(state.chicks, seat, 1) };
    case "steal":
      return { ...next, fox: { thief: seat, target: move.target } };
    case "concede":
      return { ...next, eggs: addAt(addAt(state.eggs, seat, -1), state.fox.thief, 1) };
    default:
      return next;
  }
}

export function view({ hands, eggs, chicks, pile, discards, fox }, viewer) {
  return {
    hand: hands[viewer] ?? null,
    hand_sizes: hands.map((hand) => hand.length),
    eggs,
    chicks,
    supply: [...eggs, ...chicks].reduce((left, taken) => left - taken, EGG_TOKENS),
    draw_pile: pile,
    discard_pile: discards,
    fox,
  };
}
