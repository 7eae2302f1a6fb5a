// What one viewer sees of a table, and the scene that is drawn from it.

import { loadedGame } from "../games/registry.js";
import { briefNames, seatNames } from "./names.js";

/**
 * A table from a GameHistory in the shape of the API's snapshot. `viewer` is a seat, or null.
 * @returns {Snapshot}
 */
export function snapshotFor(table, viewer) {
  const { id, game, creator, options, status, seats, seq, step, turn, awaiting, left, result } =
    table;
  const isTimed = awaiting.some((seat) => seats[seat].kind === "player");
  return {
    id,
    game,
    creator,
    options,
    status,
    seats,
    seq,
    step,
    turn,
    awaiting,
    left,
    result,
    you: viewer,
    deadline: isTimed ? table.deadline : null,
    view: table.state && loadedGame(game).state.view(table.state, viewer),
  };
}

/**
 * Everything that the drawing functions need. `folded` is the matching table from the GameHistory,
 * which supplies the speech bubbles, the news, and who timed out or left.
 * @param {Snapshot} snapshot
 * @param {Partial<Scene>} more
 * @returns {Scene}
 */
export function sceneOf(snapshot, folded, more) {
  const { text, turn } = folded?.news ?? {};
  return {
    game: loadedGame(snapshot.game),
    table: snapshot,
    names: seatNames(snapshot.seats),
    briefNames: briefNames(snapshot.seats),
    lastMoves: folded?.lastMoves ?? [],
    bubbles: folded?.bubbles ?? [],
    timeouts: folded?.timeouts ?? [],
    leftBecause: folded?.leftBecause ?? [],
    news: !snapshot.result && { 0: text, 1: `In round ${turn}: ${text}` }[snapshot.turn - turn],
    ...more,
  };
}

/** Whether one person plays here, against house bots alone and on no ladder. */
export const isAgainstHouse = ({ seats, ladder }) =>
  !ladder && seats.filter(({ kind }) => kind !== "bot").length === 1;
