// The state of Cluk Cluk, built from its events, whole or redacted. It does not check the rules.

import { updateAt, withoutCards } from "../../common/arrays.js";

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
  if (type === "pass") return { ...state, passed: updateAt(state.passed, seat, () => true) };
  const next = { ...state, passed: state.passed.map(() => false) };
  if (type === "eat") {
    next.stashes = updateAt(state.stashes, seat, (stash) => withoutCards(stash, card));
  } else {
    next.hands = updateAt(state.hands, seat, (hand) => withoutCards(hand, type));
    next.played = updateAt(state.played, seat, () => type);
  }
  if (source !== undefined)
    next.plates = updateAt(next.plates, source, (plate) => withoutCards(plate, card));
  if (card !== undefined) next.plates = updateAt(next.plates, target, (plate) => [...plate, card]);
  return next;
}

/** A pass answers for one seat only. The other awaited seats may still move. */
export const keepsWaitOpen = (move) => move.type === "pass";

/** The number of the turn that this event starts, if it starts one. */
export const turnStartedBy = ({ type, data }) => (type === "round_began" ? data.round : null);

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
