// The verifier's check of Cluk Cluk's shuffles and draws, written from docs/spec/replay-format.md.
// It uses none of the code that draws the game, so that one mistake cannot be in both.

/** Returns a function that takes each event in turn, and gives the fields that it must have. */
export function createShuffleCheck(randomness, seats) {
  const decks = {
    feed: randomness.deckOf({ slim: 3, regular: 5, double: 3, hormones: 1 }, seats),
    action: randomness.deckOf({ hoard: 3, take: 3, shove: 3, hide: 3 }, seats),
    event: randomness.deckOf({ farmer: 4, weasel: 2, great_day: 3, ordinary_day: 8, storm: 3 }),
  };
  for (const label of Object.keys(decks)) decks[label] = randomness.shuffle(label, decks[label]);
  return ({ type, data }) => {
    switch (type) {
      case "shuffled":
        return { cards: decks[data.deck], count: decks[data.deck].length };
      case "farmer_kept_away":
        if (decks.event.shift() !== "farmer") throw new RangeError("the top card was no farmer");
        break;
      case "round_began":
        return { event: decks.event.shift() };
      case "fed":
        return { cards: decks.feed.splice(0, seats) };
      case "dealt":
        return { cards: decks.action.splice(0, seats) };
    }
    return {};
  };
}
