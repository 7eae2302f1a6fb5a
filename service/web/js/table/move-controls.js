// What a game's hand controls use to choose and send a move.

import { moveButton } from "../board/cards.js";
import { matchingMoves } from "../board/moves.js";

/**
 * Returns a function that gives the controls for `live` as it is now:
 *
 * - `legal` lists the moves that can be sent now, and `holdUp` says why there are none, if the
 *   reason is not in the game.
 * - `choice` is what the player has tapped so far. `choose` replaces it, and calls `onChoice`.
 * - `actionFor(part)` gives an action that sends the first legal move with all the fields of `part`,
 *   or undefined if there is none.
 * - `steadyButtons(list, offers)` draws a button for each `[label, drawings, action]`. Until the next
 *   choice, an offer that is withdrawn from the list of that name keeps its place, disabled.
 */
export function createMoveControls(live, onChoice) {
  let choice = {};
  let offered = { list: null };

  function choose(next) {
    choice = next;
    offered = { list: null };
    onChoice(next);
  }

  function steadyButtons(name, offers) {
    const list = `${live.table.turn}/${name}`;
    if (offered.list !== list) offered = { list, drawings: new Map() };
    for (const [label, drawings] of offers) offered.drawings.set(label, drawings);
    return [...offered.drawings].map(([label, drawings]) =>
      moveButton(label, drawings, offers.find(([other]) => other === label)?.[2]),
    );
  }

  return () => {
    const { step } = live.table;
    const legal = live.isSending ? [] : live.table.legal;
    const holdUp =
      (live.isSending && "Sending your move…") || (!live.isConnected && "Not connected");
    const send = async (move) => {
      await live.send({ ...move, step });
      choose({});
    };
    const actionFor = (part) => {
      const [move] = matchingMoves(legal, part);
      return move && (() => send(move));
    };
    return { legal, holdUp, choice, choose, send, actionFor, steadyButtons };
  };
}
