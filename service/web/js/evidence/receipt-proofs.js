// Opens the receipt in an answer, to see what the server signed: see docs/spec/evidence.md.

import { eventHash } from "../audit/check-chain.js";
import { isSigned } from "../audit/ed25519.js";
import { isServersKey } from "./pins.js";

/** Resolves to what is wrong with an answer's receipt proof or receipts, or to null. */
export async function receiptProofError(player, id, { events, salts, prev, opened, receipt }) {
  if (!events?.[0] || !Array.isArray(salts) || !opened || !receipt)
    return "its answer has no receipt that can be opened";
  const count = opened.seq - events[0].seq + 1;
  if (!(count >= 1 && count <= events.length)) return "its receipt is for other events";
  let hash = prev;
  for (let index = 0; index < count; index++) {
    hash = eventHash(events[index] ?? {}, hash, salts[index]);
    if (hash !== events[index]?.hash) return "it signed something other than what it showed";
  }
  if (hash !== opened.hash) return "it signed something other than what it showed";
  for (const signed of [opened, receipt]) {
    if (signed.game !== id) return "its receipt is for another game";
    if ((await isSigned("receipt", signed)) === false) return "its receipt is not properly signed";
    if (!(await isServersKey(player, signed.key)))
      return "it signs with another key than it did before";
  }
  return null;
}
