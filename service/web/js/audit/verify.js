// This browser's own audit, from docs/replay-format.md. It shares no code with the server's, nor
// with the tables that the app draws. Of step 4 it does the shuffles and draws, not the moves.

import { canonical } from "./canonical.js";
import { chanceOf } from "./chance.js";
import { DECK_CHECKERS } from "./decks.js";
import { hex, hmac, sha256, unhex, utf8 } from "./sha256.js";

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

const isHex = (value, digits) =>
  typeof value === "string" && value.length === digits && /^[0-9a-f]*$/.test(value);
const hasFields = (value, names) =>
  Object.keys(value ?? {})
    .sort()
    .join() === names;

const PASSED = { state: "passed" };
const failed = (seq, detail) => ({ state: "failed", seq, detail });
const skipped = (detail) => ({ state: "skipped", detail });

/** Each finding has a `state`: passed, failed (with `seq` and `detail`) or skipped. */
export async function verify(replay, receipts = []) {
  const { events } = replay;
  const form = checkForm(replay);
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

function checkForm(replay) {
  const { events } = replay;
  for (const [index, event] of events.entries()) {
    const seq = index + 1;
    if (
      !hasFields(event, "at,data,hash,seq,type") ||
      typeof event.data !== "object" ||
      !event.data
    ) {
      return failed(seq, "it lacks a field of an event, or has one too many");
    }
    if (event.seq !== seq) return failed(seq, "an event is missing or out of order");
    if (
      typeof event.at !== "string" ||
      !INSTANT.test(event.at) ||
      event.at < events[index - 1]?.at
    ) {
      return failed(seq, "its time is malformed, or goes back");
    }
    if ((event.type === "created") !== (seq === 1))
      return failed(seq, "a log is created once, at its start");
    if ((event.type === "finished") !== (seq === events.length)) {
      return failed(seq, "a log finishes once, at its end");
    }
  }
  if (!hasFields(replay, "events,format,game,id,key,signature,version")) {
    return failed(null, "the file lacks a field, or has one too many");
  }
  const isLabelled =
    events.length && replay.id === events[0].data.id && replay.game === events[0].data.game;
  return isLabelled ? PASSED : failed(null, "the file's id or game is not its log's");
}

function checkSeed(events) {
  const { seed } = events.at(-1).data;
  const fits = isHex(seed, 64) && hex(sha256(unhex(seed))) === events[0].data.commitment;
  return fits ? PASSED : failed(events.length, "the seed is not the one promised at the start");
}

function checkChain(events, seed) {
  let prev = "0".repeat(64);
  for (const { seq, type, at, data, hash } of events) {
    const salt = hex(hmac(seed, `roost/1/salt/${seq}`));
    prev = hex(sha256(utf8(canonical({ at, data, prev, salt, seq, type }))));
    if (prev !== hash) return failed(seq, "its hash does not fit, so it was changed");
  }
  return PASSED;
}

function checkShuffles(events, seed) {
  const { game, seats, options } = events[0].data;
  if (!DECK_CHECKERS.has(game) || !Array.isArray(seats) || seats.length < 2 || seats.length > 6) {
    return failed(1, "no game has such a table");
  }
  const entropy = new Map();
  let dictated = () => ({});
  for (const event of events) {
    const { seq, type, data } = event;
    try {
      if (type === "joined") entropy.set(data.seat, data.entropy);
      if (type === "started") {
        const chance = chanceOf(
          seed,
          seats.map((_, seat) => entropy.get(seat) ?? null),
        );
        dictated = DECK_CHECKERS.get(game)(chance, seats.length, options);
      }
      if (
        Object.entries(dictated(event)).some(
          ([name, due]) => canonical(due) !== canonical(data[name]),
        )
      ) {
        return failed(seq, "it is not what the seed and the players' entropy give");
      }
    } catch (error) {
      return failed(seq, error instanceof RangeError ? error.message : "it is malformed");
    }
  }
  return PASSED;
}

async function checkSignature({ signature, ...signed }) {
  if (!isHex(signature, 128) || !isHex(signed.key, 64))
    return failed(null, "the file is not signed");
  if (!crypto.subtle) return skipped("browsers do this only over https");
  let key;
  try {
    key = await crypto.subtle.importKey("raw", unhex(signed.key), "Ed25519", false, ["verify"]);
  } catch (error) {
    if (error.name === "NotSupportedError") return skipped("this browser lacks Ed25519");
    return failed(null, "its key is no Ed25519 key");
  }
  const message = utf8(`roost/1/replay/${canonical(signed)}`);
  const fits = await crypto.subtle.verify("Ed25519", key, unhex(signature), message);
  return fits ? PASSED : failed(null, "the file was changed after it was signed");
}

/** The receipts are this browser's own, straight from the server, so only their hashes matter. */
function checkReceipts(events, receipts) {
  const broken = receipts.find(({ seq, hash }) => events[seq - 1]?.hash !== hash);
  if (!broken) return PASSED;
  return broken.seq > events.length
    ? failed(events.length + 1, "the log was cut short after you got a receipt")
    : failed(broken.seq, "the log was rewritten after you got a receipt");
}
