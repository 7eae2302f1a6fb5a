// The events that a log puts in a player's name: joins, leaves, moves and resignations.

import { canonical } from "../common/canonical.js";
import { GAMES } from "../games/registry.js";

const BINDING = /^ed25519:([0-9a-f]{64}):[0-9a-f]{32}$/;

/** The key that this entropy binds, or null. */
export const boundKey = (entropy) => BINDING.exec(entropy)?.[1] ?? null;

/** Whether `sent` is the `logged` command, once a move's defaults are written out. */
export function isSameCommand(game, sent, logged) {
  const defaults = GAMES.get(game).moveDefaults?.[logged.type];
  return canonical({ ...defaults, ...sent }) === canonical(logged);
}

/**
 * List `{seq, kind, seat, name, step, command, key}` in order. `key` is the one bound to the seat,
 * or null. A join also has the `defaultSeat` that the player gets without asking for one.
 */
export function actsIn(events) {
  const places = events[0].data.seats;
  const joins = new Map();
  const acts = [];
  let step = 0;
  for (const { seq, type, data } of events) {
    const add = (kind, seat, command) => {
      const { name, key } = joins.get(seat);
      acts.push({ seq, kind, seat, name, step, command, key });
    };
    if (type === "awaited") {
      step = data.step;
    } else if (type === "joined") {
      const { seat, name, entropy } = data;
      const reserved = places.findIndex(
        (place) => place.kind === "reserved" && place.name === name,
      );
      const open = places.findIndex(({ kind }, number) => kind === "open" && !joins.has(number));
      joins.set(seat, { name, key: boundKey(entropy) });
      add("join", seat, { type: "join", entropy });
      acts.at(-1).defaultSeat = reserved < 0 ? open : reserved;
    } else if (type === "unseated") {
      add("leave", data.seat, { type: "leave" });
      joins.delete(data.seat);
    } else if (type === "moved" && data.by === "player") {
      add("move", data.seat, data.move);
    } else if (type === "left" && data.reason === "resigned") {
      add("resignation", data.seats[0], { type: "resign" });
    }
  }
  return acts;
}

/** List `{seq, seat, step, deadline}` for each move that the clock made. */
export function timeoutsIn(events) {
  let step, deadline;
  return events.flatMap(({ seq, type, data }) => {
    if (type === "awaited") step = data.step;
    if (type === "awaited" || type === "extended") deadline = data.deadline;
    return type === "moved" && data.by === "timeout"
      ? { seq, seat: data.seat, step, deadline }
      : [];
  });
}
