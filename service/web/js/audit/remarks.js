// What the rules allow but a reader should know: outages, reseatings, late moves and other keys.

import { timeoutsIn } from "./acts.js";

const secondsBetween = (a, b) => `${Math.abs(Date.parse(b) - Date.parse(a)) / 1000} s`;

/** Say when a note's move arrived, as in "0.25 s after the deadline". */
export const arrivalOf = ({ arrived }, deadline) =>
  `${secondsBetween(arrived, deadline)} ${arrived < deadline ? "before" : "after"} the deadline`;

/** List `{seq, kind, detail}` in order. `isCaution` marks a move that was refused though in time. */
export function remarksOn(events, acts, statements, notes) {
  const remarks = [];
  const add = (seq, kind, detail, isCaution) => remarks.push({ seq, kind, detail, isCaution });
  const nameAt = (seat) => acts.findLast((act) => act.seat === seat).name;
  let deadline = null;
  for (const { seq, type, at, data } of events) {
    if (type === "awaited" || type === "extended") deadline = data.deadline;
    if (type === "extended") {
      const lost = secondsBetween(data.since, data.until);
      add(seq, "outage", `the server says that it was down for ${lost}, and gave that time back`);
    } else if (type === "moved" && data.by === "player" && deadline && at > deadline) {
      const late = secondsBetween(deadline, at);
      add(seq, "late_move", `a move by ${nameAt(data.seat)} was accepted ${late} late`);
    }
  }
  const entropies = new Map();
  const keys = new Map();
  for (const { seq, kind, name, command, key: bound } of acts) {
    if (kind === "leave") add(seq, "reseating", `${name} left their seat before the start`);
    if (kind === "join") {
      const which = entropies.get(name) === command.entropy ? "the same" : "other";
      if (entropies.has(name))
        add(seq, "reseating", `${name} was seated again, with ${which} entropy`);
      entropies.set(name, command.entropy);
    }
    if (!statements.has(seq)) continue;
    const { key } = statements.get(seq);
    if (kind !== "join" && key !== keys.get(name)) {
      const using = key === bound ? "the seat's key again" : key ? "another key" : "no key";
      add(seq, "key_change", `${name} went on with ${using}`);
    }
    keys.set(name, key);
  }
  for (const timeout of timeoutsIn(events)) {
    const note = notes.find(({ seat, step }) => seat === timeout.seat && step === timeout.step);
    if (!note) continue;
    const arrival = arrivalOf(note, timeout.deadline);
    const detail = `the server refused a move by ${nameAt(note.seat)}, which arrived ${arrival}`;
    add(timeout.seq, "refused_move", detail, note.arrived < timeout.deadline);
  }
  return remarks.sort((a, b) => a.seq - b.seq);
}
