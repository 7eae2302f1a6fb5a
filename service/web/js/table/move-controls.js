// What a game's hand controls use to choose and send a move.

/**
 * `legal` lists the moves that can be sent now. `choice` is what the player has tapped so far, and
 * `choose` replaces it. `actionFor(part)` gives an action that sends the first legal move with all
 * the fields of `part`, or undefined if there is none.
 */
export function moveControls(live, choice, choose) {
  const { step } = live.table;
  const legal = live.isSending ? [] : live.table.legal;
  const send = async (move) => {
    await live.send({ ...move, step });
    choose({});
  };
  const actionFor = (part) => {
    const [move] = matchingMoves(legal, part);
    return move && (() => send(move));
  };
  return { legal, choice, choose, send, actionFor };
}

/** The moves that have all the fields of `part`. */
export const matchingMoves = (legal, part) =>
  legal.filter((move) => Object.entries(part).every(([name, value]) => move[name] === value));
