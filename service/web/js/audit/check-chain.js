// Checks the seed against its commitment, and the hash chain against the seed.

import { hex, isHex, unhex, utf8 } from "../common/bytes.js";
import { canonical } from "../common/canonical.js";
import { hmac, sha256 } from "../common/sha256.js";
import { failed, PASSED } from "./findings.js";

export function checkSeed(events) {
  const { seed } = events.at(-1).data;
  const matches = isHex(seed, 64) && hex(sha256(unhex(seed))) === events[0].data.commitment;
  return matches ? PASSED : failed(events.length, "the seed is not the one promised at the start");
}

export const eventHash = ({ at, data, seq, type }, prev, salt) =>
  hex(sha256(utf8(canonical({ at, data, prev, salt, seq, type }))));

export function checkChain(events, seed) {
  let prev = "0".repeat(64);
  for (const event of events) {
    prev = eventHash(event, prev, hex(hmac(seed, `roost/1/salt/${event.seq}`)));
    if (prev !== event.hash) return failed(event.seq, "its hash does not fit, so it was changed");
  }
  return PASSED;
}
