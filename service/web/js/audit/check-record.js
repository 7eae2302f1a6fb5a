// Checks a log against what this browser recorded as sent: rule 10 of docs/evidence.md.

import { isSameCommand } from "./acts.js";
import { doubted, PASSED } from "./findings.js";

/** The players whose record is whole: it begins with their join. */
export const recordedNames = (sent) =>
  sent.filter(({ command }) => command.type === "join").map(({ name }) => name);

/**
 * `isProved(act)` says whether the seat's key signed it. Any other act that was not sent from here
 * is only doubted, since people do change devices.
 */
export function checkRecord(game, acts, sent, isProved) {
  const names = recordedNames(sent);
  const lastJoins = new Map(acts.filter(({ kind }) => kind === "join").map((a) => [a.name, a]));
  const wasSent = (act) =>
    sent.some(
      ({ name, step, command }) =>
        name === act.name &&
        (step ?? act.step) === act.step &&
        isSameCommand(game, command, act.command),
    );
  const unsent = acts.find(
    (act) =>
      names.includes(act.name) &&
      (act.kind === "join" ? act === lastJoins.get(act.name) : !isProved(act)) &&
      !wasSent(act),
  );
  if (!unsent) return PASSED;
  const what = unsent.kind === "join" ? "entropy" : unsent.kind;
  return doubted(
    unsent.seq,
    `this browser did not send the ${what} of ${unsent.name} at event ${unsent.seq}. ` +
      "Unless you used another device, the server made it up",
  );
}
