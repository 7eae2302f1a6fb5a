// Checks that every shuffle and draw follows from the seed and the players' entropy.

import { canonical } from "../common/canonical.js";
import { loadedGame } from "../games/registry.js";
import { failed, PASSED } from "./findings.js";
import { createRandomness } from "./randomness.js";

export function checkShuffles(events, seed) {
  const { seats, options } = events[0].data;
  const game = loadedGame(events[0].data.game);
  if (
    !game ||
    !Array.isArray(seats) ||
    seats.length < game.minSeats ||
    seats.length > game.maxSeats
  ) {
    return failed(1, "no game has such a table");
  }
  const entropy = new Map();
  /** @type {(event: any) => object} */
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
      for (const [name, expected] of Object.entries(expectedFields(event))) {
        if (canonical(expected) !== canonical(data[name])) {
          const difference = describeDifference(expected, data[name]);
          return failed(seq, `it is not what the seed and the entropy give: ${difference}`);
        }
      }
    } catch (error) {
      return failed(seq, error instanceof RangeError ? error.message : "it is malformed");
    }
  }
  return PASSED;
}

/** Name both values. Of two decks, name only the first card that differs. */
function describeDifference(expected, found) {
  const shown = (value) => [value].flat().join(", ").slice(0, 80);
  const isDeck = Array.isArray(expected) && Array.isArray(found) && expected.length > 6;
  const place = isDeck ? expected.findIndex((card, index) => card !== found[index]) : -1;
  return place < 0
    ? `expected ${shown(expected)}, found ${shown(found)}`
    : `expected ${expected[place]} as card ${place + 1}, found ${shown(found[place])}`;
}
