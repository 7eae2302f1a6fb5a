// Checks a log against the receipts that this browser saved.

import { failed, PASSED } from "./findings.js";

/** Compare only the hashes. The receipts came straight from the server, so they are trusted. */
export function checkReceipts(events, receipts) {
  const broken = receipts.find(({ seq, hash }) => events[seq - 1]?.hash !== hash);
  if (!broken) return PASSED;
  return broken.seq > events.length
    ? failed(events.length + 1, "the log was cut short after you got a receipt")
    : failed(broken.seq, "the log was rewritten after you got a receipt");
}
