// What one viewer sees of a table, and the scene that is drawn from it.

import { loadedGame } from "../games/registry.js";
import { seatNames } from "./narration.js";

/** A table from a GameHistory in the shape of the API's snapshot. `viewer` is a seat, or null. */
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
 */
export function sceneOf(snapshot, folded, more) {
  const { text, turn } = folded?.news ?? {};
  return {
    game: loadedGame(snapshot.game),
    table: snapshot,
    names: seatNames(snapshot.seats),
    bubbles: folded?.bubbles ?? [],
    timeouts: folded?.timeouts ?? [],
    leftBecause: folded?.leftBecause ?? [],
    news: !snapshot.result && { 0: text, 1: `In round ${turn}: ${text}` }[snapshot.turn - turn],
    ...more,
  };
}
