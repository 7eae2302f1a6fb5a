// Array updates that return a copy, so that the state after each past event stays unchanged.

export function updateAt(list, seat, update) {
  if (!Number.isInteger(seat) || !(seat in list)) throw new RangeError(`there is no seat ${seat}`);
  return list.map((item, index) => (index === seat ? update(item) : item));
}

export const addAt = (list, seat, amount) => updateAt(list, seat, (number) => number + amount);

/** Remove the oldest copy of each of `spent`. A card that is hidden from the viewer is null. */
export function withoutCards(cards, ...spent) {
  const rest = [...cards];
  for (const card of spent) rest.splice(rest.indexOf(rest.includes(card) ? card : null), 1);
  return rest;
}
