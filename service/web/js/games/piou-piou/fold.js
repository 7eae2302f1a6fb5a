// Piou Piou as a fold of its events, whole or redacted. Nothing is judged here.

import { add, change, without } from "../lists.js";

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
      const hands = change(state.hands, data.seat, (hand) => [...hand, ...cards]);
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
  const hands = change(state.hands, seat, (hand) => without(hand, ...cards));
  const next = { ...state, hands, discards: [...state.discards, ...cards], fox: null };
  switch (move.type) {
    case "lay":
      return { ...next, eggs: add(state.eggs, seat, 1) };
    case "hatch":
      return { ...next, eggs: add(state.eggs, seat, -1), chicks: add(state.chicks, seat, 1) };
    case "steal":
      return { ...next, fox: { thief: seat, target: move.target } };
    case "concede":
      return { ...next, eggs: add(add(state.eggs, seat, -1), state.fox.thief, 1) };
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
