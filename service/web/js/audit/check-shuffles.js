// Checks that every shuffle and draw follows from the seed and the players' entropy.

import { GAMES } from "../games/registry.js";
import { canonical } from "./canonical.js";
import { failed, PASSED } from "./findings.js";
import { createRandomness } from "./randomness.js";

export function checkShuffles(events, seed) {
  const { seats, options } = events[0].data;
  const game = GAMES.get(events[0].data.game);
  if (
    !game ||
    !Array.isArray(seats) ||
    seats.length < game.minSeats ||
    seats.length > game.maxSeats
  ) {
    return failed(1, "no game has such a table");
  }
  const entropy = new Map();
  let expectedFields = () => ({});
  for (const event of events) {
    const { seq, type, data } = event;
    try {
      if (type === "joined") entropy.set(data.seat, data.entropy);
      if (type === "started") {
        const randomness = createRandomness(
          seed,
          seats.map((_, seat) => entropy.get(seat) ?? null),
        );
        expectedFields = game.createShuffleCheck(randomness, seats.length, options);
      }
      if (
        Object.entries(expectedFields(event)).some(
          ([name, expected]) => canonical(expected) !== canonical(data[name]),
        )
      ) {
        return failed(seq, "it is not what the seed and the players' entropy give");
      }
    } catch (error) {
      return failed(seq, error instanceof RangeError ? error.message : "it is malformed");
    }
  }
  return PASSED;
}
