// Lists by seat, changed by copying, so that every past table stays as it was.

export function change(list, seat, how) {
  if (!Number.isInteger(seat) || !(seat in list)) throw new RangeError(`there is no seat ${seat}`);
  return list.map((item, index) => (index === seat ? how(item) : item));
}

export const add = (list, seat, amount) => change(list, seat, (number) => number + amount);

/** Less the oldest of each of `spent`. A card that this viewer never saw is null. */
export function without(cards, ...spent) {
  const rest = [...cards];
  for (const card of spent) rest.splice(rest.indexOf(rest.includes(card) ? card : null), 1);
  return rest;
}
