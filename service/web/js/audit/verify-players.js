// The browser's own audit of what a log puts in its players' names, written from docs/evidence.md.

import { countOf } from "../ui/text.js";
import { actsIn } from "./acts.js";
import { checkEvidence } from "./check-evidence.js";
import { checkRecord, recordedNames } from "./check-record.js";
import { PASSED, skipped } from "./findings.js";
import { remarksOn } from "./remarks.js";
import { listEvents, seatVerdicts } from "./seats.js";

/**
 * Judge a log that passed `verify`. `evidence` is its evidence file or null, `keys` are the
 * service's, and `record` has the lines that this browser kept.
 * Resolves to `{checks, signed, cautions, seats, remarks}`; after a failed check, to `{checks}`.
 */
export async function verifyPlayers({ events }, { evidence, keys, record }) {
  const acts = actsIn(events);
  const hasKeys = acts.some(({ key }) => key);
  const checks = {};
  if (evidence && keys.includes(evidence.key)) {
    const finding = await checkEvidence(events, acts, evidence, keys);
    if (finding.state === "failed") return { checks: { statements: finding } };
    if (hasKeys || evidence.late.length) checks.statements = finding;
  } else if (hasKeys) {
    checks.statements = skipped(
      evidence ? "the evidence file is signed by an unknown key" : "there is no evidence file",
    );
  }
  const checked = checks.statements === PASSED ? evidence : { statements: [], late: [] };
  const statements = new Map(checked.statements.map(({ seq, statement }) => [seq, statement]));
  const isProved = ({ seq }) => statements.get(seq)?.replaces === null;
  const sent = record.flatMap((line) => line.sent ?? []);
  if (recordedNames(sent).length)
    checks.record = checkRecord(events[0].data.game, acts, sent, isProved);
  const recorded = checks.record === PASSED ? recordedNames(sent) : [];
  const notes = [...checked.late, ...record.flatMap((line) => line.note ?? [])];
  const remarks = remarksOn(events, acts, statements, notes);
  const unsignedOverrides = acts.filter(
    ({ seq, name }) => statements.get(seq)?.replaces && !recorded.includes(name),
  );
  const cautions = [
    ...(checks.record?.state === "doubted" ? [checks.record.detail] : []),
    ...overrideCautions(unsignedOverrides),
    ...remarks.filter(({ isCaution }) => isCaution).map(({ detail }) => detail),
  ];
  if (hasKeys && checks.statements !== PASSED)
    cautions.push(`the players' signatures were not checked: ${checks.statements.detail}`);
  const seats = seatVerdicts(events, acts, statements, recorded);
  return { checks, signed: acts.filter(isProved).length, cautions, seats, remarks };
}

function* overrideCautions(unsignedOverrides) {
  for (const kind of ["resignation", "leave", "move"]) {
    for (const name of new Set(unsignedOverrides.map((act) => act.name))) {
      const acts = unsignedOverrides.filter((act) => act.kind === kind && act.name === name);
      if (acts.length) {
        yield `the seat's key did not sign ${countOf(acts.length, kind)} by ${name} ` +
          `(${listEvents(acts)}). Either they used another device, or the server lies`;
      }
    }
  }
}
