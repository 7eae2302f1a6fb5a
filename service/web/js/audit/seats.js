// For each seat: what a sound replay proves, and what is still the server's word.

import { countOf, joinWords } from "../common/text.js";
import { timeoutsIn } from "./acts.js";

/** Name some acts' events, as in "events 4, 9 and 12". */
export function listEvents(acts) {
  const seqs = acts.slice(0, 6).map(({ seq }) => seq);
  if (acts.length > 6) seqs.push(`${acts.length - 6} more`);
  return `event${acts.length > 1 ? "s" : ""} ${joinWords(seqs.map(String))}`;
}

/**
 * List `{seat, name, kind, unsignedOverrides, proved, unproved}`. The `statements`, by seq, and
 * the records of the `recorded` names must have passed their checks. The `sentOnce` names sent
 * their entropy just once, by the record.
 */
export function seatVerdicts(events, acts, statements, recorded, sentOnce) {
  const joins = new Map();
  for (const act of acts) {
    if (act.kind === "join") joins.set(act.seat, act);
    if (act.kind === "leave") joins.delete(act.seat);
  }
  const wasDealt = events.some(({ type }) => type === "started");
  const timeouts = timeoutsIn(events);
  return events[0].data.seats.flatMap(({ kind, name }, seat) => {
    const unproved = ["that it saw only its own cards"];
    if (kind === "bot") return { seat, name, kind, unsignedOverrides: [], proved: [], unproved };
    const join = joins.get(seat);
    if (!join) return [];
    const own = acts.filter((act) => act.name === join.name);
    const isRecorded = recorded.includes(join.name);
    const missed = timeouts.filter((timeout) => timeout.seat === seat);
    const claims = [
      ...(join.key ? [claimOf("the seat's key is this player's", isRecorded)] : []),
      ...commandClaims(own, statements, isRecorded),
      ...(wasDealt ? dealClaims(join, joins, statements, isRecorded, sentOnce) : []),
      ...(missed.length ? [[false, `that no move came in time at ${listEvents(missed)}`]] : []),
    ];
    const those = (wanted) => claims.filter(([is]) => is === wanted).map(([, text]) => text);
    return {
      seat,
      name: join.name,
      kind: "player",
      unsignedOverrides: own.filter(({ seq }) => statements.get(seq)?.replaces),
      proved: those(true),
      unproved: those(false),
    };
  });
}

const claimOf = (text, isRecorded) =>
  isRecorded ? [true, `by this browser's record, ${text}`] : [false, `that ${text}`];

function* commandClaims(own, statements, isRecorded) {
  for (const kind of ["resignation", "leave", "move"]) {
    const acts = own.filter((act) => act.kind === kind);
    const unsigned = acts.filter(({ seq }) => !statements.has(seq));
    const unsignedOverrides = acts.filter(({ seq }) => statements.get(seq)?.replaces);
    const signed = acts.length - unsigned.length - unsignedOverrides.length;
    if (signed) yield [true, `the seat's key signed ${countOf(signed, kind)}`];
    if (unsignedOverrides.length) {
      const what = `${countOf(unsignedOverrides.length, kind)} without the seat's key`;
      yield claimOf(`this player sent ${what} (${listEvents(unsignedOverrides)})`, isRecorded);
    }
    if (unsigned.length)
      yield claimOf(`this player sent ${countOf(unsigned.length, kind)}`, isRecorded);
  }
}

function* dealClaims(join, joins, statements, isRecorded, sentOnce) {
  if (!join.command.entropy) {
    yield [false, "that the deal was not picked: this seat has no entropy"];
  } else if (!statements.has(join.seq)) {
    yield claimOf("the entropy is this player's, and came after the seed was fixed", isRecorded);
  } else {
    yield [true, "the seat's key signed its entropy after the seed was fixed"];
    // A join that the player had not seen may have been chosen with their entropy known.
    const { seen } = statements.get(join.seq);
    const later = [...joins.values()].filter((other) => other !== join && other.seq > seen.seq);
    const names = later.map(({ name }) => name).join(" or ");
    if (later.length) {
      yield [false, `that it did not pick the deal with ${names}, whose entropy may be later`];
    } else if (sentOnce.includes(join.name)) {
      const how = "by this browser's record, its entropy was sent once, after all other entropy";
      yield [true, `${how}, so nobody picked the deal against this seat`];
    } else {
      yield [false, "that it did not learn this seat's entropy early, from another join"];
    }
  }
}
