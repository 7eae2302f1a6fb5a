// Checks a log against what this browser recorded as sent: rule 10 of docs/spec/evidence.md.

import { countOf } from "../common/text.js";
import { boundKey, isSameCommand } from "./acts.js";
import { doubted, failed, PASSED } from "./findings.js";
import { listEvents } from "./seats.js";

/** The players whose record is whole: it begins with their join. */
export const recordedNames = (sent) =>
  sent.filter(({ command }) => command.type === "join").map(({ name }) => name);

/** The acts that a recorded player did not send. `isProved(act)` says that their key signed it. */
export function unsentActs(game, acts, sent, isProved) {
  const names = recordedNames(sent);
  const lastJoins = new Map(acts.filter(({ kind }) => kind === "join").map((a) => [a.name, a]));
  const wasSent = (act) =>
    sent.some(
      ({ name, step, command }) =>
        name === act.name &&
        (step ?? act.step) === act.step &&
        isSameCommand(game, command, act.command),
    );
  const ownKeys = sent.map(({ command }) => boundKey(command.entropy));
  // Only the last join counts, and its key may be a stranger's.
  const isExempt = (act) =>
    act.kind === "join"
      ? act !== lastJoins.get(act.name) || (isProved(act) && ownKeys.includes(act.key))
      : isProved(act);
  return acts.filter((act) => names.includes(act.name) && !isExempt(act) && !wasSent(act));
}

const nounOf = ({ kind }) => (kind === "join" ? "entropy" : kind);

/**
 * An act that was not sent from here is only doubted, since people do change devices. It is a fault
 * if the server gave a false answer to this browser's own request in that step.
 */
export function checkRecord(unsent, record) {
  const mismatches = record.filter(({ code }) => code === "mismatch").map((line) => line.failed);
  const swapped = unsent.find((act) =>
    mismatches.some(({ name, step }) => name === act.name && step === act.step),
  );
  if (swapped)
    return failed(swapped.seq, `this browser did not send this ${nounOf(swapped)}, but another`);
  return unsent.length ? doubted(unsent[0].seq, unsentCautions(unsent)[0]) : PASSED;
}

export function unsentCautions(unsent) {
  const names = [...new Set(unsent.map(({ name }) => name))];
  return ["resignation", "leave", "join", "move"].flatMap((kind) =>
    names.flatMap((name) => {
      const acts = unsent.filter((act) => act.kind === kind && act.name === name);
      if (!acts.length) return [];
      const what = acts.length > 1 ? countOf(acts.length, kind) : `the ${nounOf(acts[0])}`;
      return (
        `this browser did not send ${what} of ${name} at ${listEvents(acts)}. ` +
        "Unless you used another device, the server made that up"
      );
    }),
  );
}
