// Cluk Cluk as a fold of its events, whole or redacted. Nothing is judged here.

import { change, without } from "../lists.js";

export const WEIGHTS = { slim: 0, regular: 1, double: 2, hormones: 3 };
const ROUNDS = 12;

export function setup(seats) {
  const each = (value) => Array(seats).fill(value);
  return {
    day: null,
    feedLeft: ROUNDS * seats,
    eggs: each(0),
    plates: each([]),
    hands: each([]),
    stashes: each([]),
    played: each(null),
    passed: each(false),
    stashed: each(false),
  };
}

export function evolve(state, { type, data }) {
  const { plates, hands, stashes, played, eggs } = state;
  const scored = () => eggs.map((held, seat) => held + data.eggs[seat]);
  switch (type) {
    case "round_began":
      return {
        ...state,
        day: data.event,
        stashed: played.map((card) => card === "hoard"),
        played: played.map(() => null),
        passed: played.map(() => false),
      };
    case "fed":
      return {
        ...state,
        feedLeft: state.feedLeft - plates.length,
        plates: plates.map((_, seat) => (data.stashed[seat] ? [] : [data.cards[seat]])),
        stashes: stashes.map((stash, seat) =>
          data.stashed[seat] ? [...stash, data.cards[seat]] : stash,
        ),
      };
    case "dealt":
      return { ...state, hands: hands.map((hand, seat) => [...hand, data.cards[seat]]) };
    case "struck":
      return { ...state, eggs: scored() };
    case "laid":
      return { ...state, eggs: scored(), plates: plates.map(() => []) };
    case "moved":
      return play(state, data.seat, data.move);
    default:
      return state;
  }
}

function play(state, seat, { type, card, source, target = seat }) {
  if (type === "pass") return { ...state, passed: change(state.passed, seat, () => true) };
  const next = { ...state, passed: state.passed.map(() => false) };
  if (type === "eat") {
    next.stashes = change(state.stashes, seat, (stash) => without(stash, card));
  } else {
    next.hands = change(state.hands, seat, (hand) => without(hand, type));
    next.played = change(state.played, seat, () => type);
  }
  if (source !== undefined)
    next.plates = change(next.plates, source, (plate) => without(plate, card));
  if (card !== undefined) next.plates = change(next.plates, target, (plate) => [...plate, card]);
  return next;
}

export function view(
  { day, eggs, plates, hands, stashes, played, passed, stashed, feedLeft },
  viewer,
) {
  return {
    event: day,
    eggs,
    plates,
    sizes: plates.map((plate) => plate.reduce((size, card) => size + WEIGHTS[card], 0)),
    hand: hands[viewer] ?? null,
    stash: stashes[viewer] ?? null,
    hand_sizes: hands.map((hand) => hand.length),
    stash_sizes: stashes.map((stash) => stash.length),
    played: played.map((card) => card !== null),
    passed,
    hiding: played.map((card) => card === "hide"),
    hoarding: played.map((card) => card === "hoard"),
    stashed,
    feed_left: feedLeft,
  };
}
