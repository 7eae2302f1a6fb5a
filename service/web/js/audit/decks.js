// Where each game's cards must come from. A checker is given every event after `started`, and
// answers with the fields that chance dictates for it, if any.

import { deckOf } from "./chance.js";

const SPENT = {
  lay: ["rooster", "hen", "nest"],
  hatch: ["hen", "hen"],
  steal: ["fox"],
  defend: ["rooster", "rooster"],
  concede: [],
};

function piouPiou(chance, seats, options) {
  let discards = deckOf({ fox: 6, rooster: 15, hen: 15, nest: 11 });
  let pile = [];
  let shuffles = 0;
  return ({ type, data }) => {
    switch (type) {
      case "shuffled":
        if (pile.length) throw new RangeError("the draw pile was not yet empty");
        pile = chance.shuffle(`draw-${shuffles++}`, discards);
        discards = [];
        return { cards: pile, count: pile.length };
      case "drew":
        return { cards: pile.splice(0, data.count) };
      case "first_seat_chosen":
        return { seat: options.first_seat ?? chance.below("first-seat", seats) };
      case "moved":
        discards.push(...(data.move.type === "discard" ? [data.move.card] : SPENT[data.move.type]));
    }
    return {};
  };
}

function clukCluk(chance, seats) {
  const decks = {
    feed: deckOf({ slim: 3, regular: 5, double: 3, hormones: 1 }, seats),
    action: deckOf({ hoard: 3, take: 3, shove: 3, hide: 3 }, seats),
    event: deckOf({ farmer: 4, weasel: 2, great_day: 3, ordinary_day: 8, storm: 3 }),
  };
  for (const label of Object.keys(decks)) decks[label] = chance.shuffle(label, decks[label]);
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

export const DECK_CHECKERS = new Map([
  ["piou-piou", piouPiou],
  ["cluk-cluk", clukCluk],
]);
