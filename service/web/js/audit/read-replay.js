// From a file's bytes to a replay: "The file" in docs/spec/replay-format.md.

import { TooNewError } from "../api/errors.js";
import { requireKnownReplay } from "../games/versions.js";

const MAX_BYTES = 16 * 2 ** 20;
const MAX_DEPTH = 16;

const notAReplay = (why) => new Error(`this is not a replay: ${why}`);
const tooLarge = () => new Error("this file is over 16 MiB; check it with `roost verify`");

export async function readReplay(blob) {
  return asReplay(await readDocument(blob));
}

/** Read a replay and, if it is among the files, its evidence file. */
export async function readReplayFiles(files) {
  const documents = await Promise.all(files.map(readDocument));
  const isEvidence = (document) => document?.format === "roost-evidence";
  if (documents.every(isEvidence))
    throw notAReplay("it is a game's evidence file; choose it together with the replay");
  if (documents.filter((document) => !isEvidence(document)).length > 1)
    throw new Error("open one replay at a time, with its evidence file if you have that");
  const index = documents.findIndex((document) => !isEvidence(document));
  const evidence = documents.find(isEvidence);
  if (evidence?.version > 1) throw new TooNewError(`evidence format ${evidence.version}`);
  return { replay: asReplay(documents[index]), file: files[index], evidence };
}

async function readDocument(blob) {
  if (blob.size > MAX_BYTES) throw tooLarge();
  let bytes = new Uint8Array(await blob.arrayBuffer());
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) bytes = await gunzip(blob);
  let text, replay;
  try {
    text = decode(bytes).replace(/^\ufeff+/, "");
    replay = JSON.parse(text);
  } catch {
    throw notAReplay(bytes.length ? "it is not JSON, or it was cut short" : "the file is empty");
  }
  if (replay?.format === "roost-replay") requireKnownReplay(replay);
  checkStructure(text);
  return replay;
}

function asReplay(replay) {
  if (replay?.format !== "roost-replay") throw notAReplay('its "format" is not "roost-replay"');
  if (replay.version !== 1 || !Array.isArray(replay.events))
    throw notAReplay("it lacks a version or events");
  return replay;
}

async function gunzip(blob) {
  const reader = blob.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES; size += chunks.at(-1).length) {
    const { value } = await reader.read().catch(() => {
      throw notAReplay("its gzip is damaged");
    });
    if (!value) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
  }
  throw tooLarge();
}

/**
 * Decode UTF-8, UTF-16 or UTF-32. JSON starts with ASCII or a byte order mark, so the first bytes
 * show which it is.
 */
function decode(bytes) {
  const [a, b, c, d] = bytes;
  if ((a === 0 && b === 0) || (c === 0 && d === 0)) {
    const view = new DataView(bytes.buffer);
    const character = (_, i) => String.fromCodePoint(view.getUint32(4 * i, a !== 0));
    return Array.from({ length: bytes.length / 4 }, character).join("");
  }
  let encoding = "utf-8";
  if (a === 0 || a === 0xfe) encoding = "utf-16be";
  else if (b === 0 || a === 0xff) encoding = "utf-16le";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** Refuse two things that JSON.parse accepts: a repeated key, and very deep nesting. */
function checkStructure(json) {
  const open = [];
  for (const [token, text, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]/g)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MAX_DEPTH) throw notAReplay("it is nested too deeply");
    } else if (!text) {
      open.pop();
    } else if (colon) {
      const key = JSON.parse(text);
      if (open.at(-1).has(key))
        throw notAReplay(`an object has the key ${text.slice(0, 40)} twice`);
      open.at(-1).add(key);
    }
  }
}
