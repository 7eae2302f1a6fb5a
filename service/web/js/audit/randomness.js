// The shuffles and random numbers that a seed gives: "Randomness" in docs/spec/replay-format.md.

import { canonical } from "../common/canonical.js";
import { hmac } from "../common/sha256.js";

function* randomWords(key, label) {
  for (let n = 0; ; n += 1) {
    const block = new DataView(hmac(key, `${label}/${n}`).buffer);
    for (let i = 0; i < 8; i += 1) yield block.getUint32(4 * i);
  }
}

function uniform(stream, bound) {
  const limit = 2 ** 32 - (2 ** 32 % bound);
  for (;;) {
    const word = stream.next().value;
    if (word < limit) return word % bound;
  }
}

export function createRandomness(seed, entropy) {
  const key = hmac(seed, `roost/1/chance/${canonical(entropy)}`);
  return {
    /** An unshuffled deck: equal cards together, in the order given. */
    deckOf: (copies, times = 1) =>
      Object.entries(copies).flatMap(([card, number]) => Array(number * times).fill(card)),
    below: (label, bound) => uniform(randomWords(key, label), bound),
    shuffle(label, unshuffled) {
      const cards = [...unshuffled];
      const stream = randomWords(key, label);
      for (let i = cards.length - 1; i > 0; i -= 1) {
        const j = uniform(stream, i + 1);
        [cards[i], cards[j]] = [cards[j], cards[i]];
      }
      return cards;
    },
  };
}
