// Picking out some of the legal moves.

/** The moves that have all the fields of `part`. */
export const matchingMoves = (legal, part) =>
  legal.filter((move) => Object.entries(part).every(([name, value]) => move[name] === value));
