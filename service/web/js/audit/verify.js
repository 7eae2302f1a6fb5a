// The browser's own audit of a replay, written from docs/spec/replay-format.md. It shares no code
// with the server's. It checks the shuffles and draws, but not whether the moves were legal.

import { unhex } from "../common/bytes.js";
import { loadGame } from "../games/registry.js";
import { requireKnownReplay } from "../games/versions.js";
import { checkChain, checkSeed } from "./check-chain.js";
import { checkForm } from "./check-form.js";
import { checkReceipts } from "./check-receipts.js";
import { checkShuffles } from "./check-shuffles.js";
import { checkSignature } from "./check-signature.js";
import { PASSED, skipped } from "./findings.js";

/**
 * Run each check. A finding's `state` is passed, failed (with `seq` and `detail`) or skipped.
 * Throws a TooNewError for a replay that this app cannot judge.
 */
export async function verify(replay, receipts = []) {
  requireKnownReplay(replay);
  const { events } = replay;
  const form = checkForm(replay);
  if (form === PASSED) await loadGame(replay.game);
  const seed = form === PASSED ? checkSeed(events) : skipped("the log is malformed");
  const bytes = seed === PASSED && unhex(events.at(-1).data.seed);
  const noSeed = skipped("it needs a sound seed");
  return {
    form,
    seed,
    chain: bytes ? checkChain(events, bytes) : noSeed,
    shuffles: bytes ? checkShuffles(events, bytes) : noSeed,
    signature: await checkSignature(replay),
    ...(receipts.length && { receipts: checkReceipts(events, receipts) }),
  };
}
