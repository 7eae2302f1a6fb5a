// The verifier's check of Piou Piou's shuffles and draws, written from docs/spec/replay-format.md.
// It uses none of the code that draws the game, so that one mistake cannot be in both.

const SPENT = {
  lay: ["rooster", "hen", "nest"],
  hatch: ["hen", "hen"],
  steal: ["fox"],
  defend: ["rooster", "rooster"],
  concede: [],
};

/** Returns a function that takes each event in turn, and gives the fields that it must have. */
export function createShuffleCheck(randomness, seats, options) {
  let discards = randomness.deckOf({ fox: 6, rooster: 15, hen: 15, nest: 11 });
  let pile = [];
  let shuffles = 0;
  return ({ type, data }) => {
    switch (type) {
      case "shuffled":
        if (pile.length) throw new RangeError("the draw pile was not yet empty");
        pile = randomness.shuffle(`draw-${shuffles++}`, discards);
        discards = [];
        return { cards: pile, count: pile.length };
      case "drew":
        return { cards: pile.splice(0, data.count) };
      case "first_seat_chosen":
        return { seat: options.first_seat ?? randomness.below("first-seat", seats) };
      case "moved":
        discards.push(...(data.move.type === "discard" ? [data.move.card] : SPENT[data.move.type]));
    }
    return {};
  };
}
