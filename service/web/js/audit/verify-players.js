// The browser's own audit of what a log puts in its players' names, from docs/spec/evidence.md.

import { countOf } from "../common/text.js";
import { actsIn } from "./acts.js";
import { checkEvidence, fitsATimeout, isGenuineNote } from "./check-evidence.js";
import { checkRecord, recordedNames, unsentActs, unsentCautions } from "./check-record.js";
import { judgeDraws } from "./draws.js";
import { failed, PASSED, skipped } from "./findings.js";
import { remarksOn } from "./remarks.js";
import { listEvents, seatVerdicts } from "./seats.js";

/**
 * Judge a log that passed `verify`. `evidence` is its evidence file or null, `keys` are the
 * service's, and `record` has the lines that this browser kept.
 * Resolves to `{checks, signed, cautions, seats, remarks}`; after a failed check, to `{checks}`.
 */
export async function verifyPlayers(
  { events },
  { evidence, keys, record, whyNoEvidence = "there is no evidence file" },
) {
  const acts = actsIn(events);
  const hasKeys = acts.some(({ key }) => key);
  const checks = {};
  if (evidence && keys.includes(evidence.key)) {
    const finding = await checkEvidence(events, acts, evidence, keys);
    if (finding.state === "failed") return { checks: { statements: finding } };
    if (hasKeys || evidence.late.length) checks.statements = finding;
  } else if (hasKeys) {
    checks.statements = skipped(
      evidence ? "the evidence file is signed by an unknown key" : whyNoEvidence,
    );
  }
  const checked = checks.statements === PASSED ? evidence : { statements: [], late: [] };
  const statements = new Map(checked.statements.map(({ seq, statement }) => [seq, statement]));
  const isProved = ({ seq }) => statements.get(seq)?.replaces === null;
  const sent = record.flatMap((line) => line.sent ?? []);
  const recorded = recordedNames(sent);
  const unsent = unsentActs(events[0].data.game, acts, sent, isProved);
  if (recorded.length) checks.record = checkRecord(unsent, record);
  // Anyone can write a note, so one in the record that the service did not sign is set aside.
  const held = [];
  for (const { note } of record) if (note && (await isGenuineNote(note, keys))) held.push(note);
  if (!held.every((note) => fitsATimeout(note, events)))
    checks.record = failed(null, "a late note that the server gave you fits no timeout");
  if (checks.record?.state === "failed") return { checks };
  const vouched = recorded.filter((name) => !unsent.some((act) => act.name === name));
  const draws = judgeDraws(events, acts, sent);
  const notes = [...checked.late, ...held];
  const remarks = remarksOn(events, acts, statements, notes);
  const unsignedOverrides = acts.filter(
    ({ seq, name }) => statements.get(seq)?.replaces && !recorded.includes(name),
  );
  const cautions = [
    ...unsentCautions(unsent),
    ...overrideCautions(unsignedOverrides),
    ...draws.cautions,
    ...remarks.filter(({ isCaution }) => isCaution).map(({ detail }) => detail),
  ];
  if (hasKeys && checks.statements !== PASSED)
    cautions.push(`the players' signatures were not checked: ${checks.statements.detail}`);
  const seats = seatVerdicts(events, acts, statements, vouched, draws.sentOnce);
  return { checks, signed: acts.filter(isProved).length, cautions, seats, remarks };
}

function* overrideCautions(unsignedOverrides) {
  for (const kind of ["resignation", "leave", "move"]) {
    for (const name of new Set(unsignedOverrides.map((act) => act.name))) {
      const acts = unsignedOverrides.filter((act) => act.kind === kind && act.name === name);
      if (acts.length) {
        yield (
          `the seat's key did not sign ${countOf(acts.length, kind)} by ${name} ` +
          `(${listEvents(acts)}). Either they used another device, or the server lies`
        );
      }
    }
  }
}
