// Checks an evidence file against its log: rules 1 to 8 of docs/spec/evidence.md.

import { canonical } from "../common/canonical.js";
import { isSameCommand, timeoutsIn } from "./acts.js";
import { hasFields, isTimestamp } from "./check-form.js";
import { isSigned, whyNoEd25519 } from "./ed25519.js";
import { failed, PASSED, skipped } from "./findings.js";

export async function checkEvidence(events, acts, evidence, trustedKeys) {
  const fileError = await errorInFile(events, evidence);
  if (fileError) return failed(null, `the evidence file ${fileError}`);
  const statements = new Map(evidence.statements.map(({ seq, statement }) => [seq, statement]));
  const lastSeatings = new Map();
  for (const act of acts) {
    const previous = lastSeatings.get(act.name);
    const wasUnseatedWithoutKey = act.kind === "join" && statements.get(previous?.seq)?.replaces;
    const error =
      wasUnseatedWithoutKey && act.key !== previous.key
        ? "lacks their key, after they were unseated without it"
        : act.key && (await errorInStatement(statements.get(act.seq), act, previous, events));
    if (error) return failed(act.seq, `the ${act.kind} of ${act.name} ${error}`);
    if (act.kind === "join" || act.kind === "leave") lastSeatings.set(act.name, act);
  }
  const needed = new Set(acts.filter(({ key }) => key).map(({ seq }) => seq));
  const unwanted = evidence.statements.find(({ seq }) => !needed.has(seq));
  if (unwanted)
    return failed(
      events[unwanted.seq - 1]?.seq ?? null,
      "an event that needs no statement has one",
    );
  for (const note of evidence.late) {
    if (!(await isGenuineNote(note, trustedKeys)) || !fitsATimeout(note, events))
      return failed(null, "a late note is forged, or fits no timeout");
  }
  const whyNot = await whyNoEd25519();
  return whyNot ? skipped(whyNot) : PASSED;
}

export const isGenuineNote = async (note, trustedKeys) =>
  trustedKeys.includes(note.key) && (await isSigned("late", note)) !== false;

export const fitsATimeout = (note, events) =>
  hasFields(note, "arrived,game,key,seat,signature,step") &&
  isTimestamp(note.arrived) &&
  note.game === events[0].data.id &&
  timeoutsIn(events).some(({ seat, step }) => seat === note.seat && step === note.step);

async function errorInFile(events, evidence) {
  const { statements, late } = evidence;
  const isWellFormed =
    hasFields(evidence, "format,hash,id,key,late,seq,signature,statements,version") &&
    Array.isArray(late) &&
    late.every(Boolean) &&
    Array.isArray(statements) &&
    statements.every(
      (item, index) =>
        hasFields(item, "seq,statement") &&
        Number.isInteger(item.seq) &&
        item.seq > (statements[index - 1]?.seq ?? 0),
    );
  if (!isWellFormed) return "is malformed";
  if ((await isSigned("evidence", evidence)) === false) return "was changed after it was signed";
  if (evidence.id !== events[0].data.id) return "is for another game";
  if (evidence.seq !== events.length || evidence.hash !== events.at(-1).hash)
    return "is for another log of this game, so there are two";
  return null;
}

async function errorInStatement(statement, act, previous, events) {
  if (!statement) return "is not signed, though the seat is bound to a key";
  if (
    !hasFields(statement, "command,game,key,name,replaces,seat,seen,signature,step") ||
    !hasFields(statement.seen, "hash,seq") ||
    !Number.isInteger(statement.seen.seq)
  ) {
    return "has a malformed statement";
  }
  const { key, replaces, signature, seen, command } = statement;
  const isUnsignedOverride = act.kind !== "join" && replaces === act.key && key !== act.key;
  if (!isUnsignedOverride && (key !== act.key || replaces !== null))
    return "is not signed by the seat's key";
  if ((key !== null || signature !== null) && (await isSigned("statement", statement)) === false)
    return "has a signature that does not fit";
  const { id, game } = events[0].data;
  if (!isSameCommand(game, command, act.command))
    return `is not what was signed: expected ${canonical(command)}, found ${canonical(act.command)}`;
  const stated = { ...statement, seat: statement.seat ?? act.defaultSeat };
  const logged = { game: id, name: act.name, seat: act.seat, step: act.step };
  const wrong = Object.keys(logged).find((name) => stated[name] !== logged[name]);
  if (wrong) return `was signed for another ${wrong}`;
  if (seen.seq < 1 || seen.seq >= act.seq || events[seen.seq - 1].hash !== seen.hash)
    return "was signed in another history";
  if (act.step === 0 && seen.seq < previous?.seq) return "reuses an earlier signature";
  return null;
}
