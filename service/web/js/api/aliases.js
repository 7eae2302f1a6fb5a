// Banned players' names. The server hides them everywhere but in signed logs, so pages do it there.

import { hex, utf8 } from "../common/bytes.js";
import { sha256 } from "../common/sha256.js";
import { get } from "./http.js";
import { poll } from "./polling.js";

const POLL_MS = 10_000;

let aliases = new Map(); // by a name's digest
const shownNames = new Map(); // by name

const aliasOf = (name) => aliases.get(hex(sha256(utf8(name)))) ?? name;

async function fetchAliases(timeout) {
  const options = { token: null, cache: "no-cache", signal: timeout };
  aliases = new Map(Object.entries((await get("/v1/aliases", options)).aliases));
}

/**
 * Fetch the aliases for a page that shows names from a log. If that fails, so does the page. Until
 * `signal` aborts, the page is drawn again whenever one of its names must change. `timeout` is a
 * signal that gives up on the first answer early.
 */
export async function watchAliases(signal, timeout) {
  await fetchAliases(timeout);
  shownNames.clear();
  const check = async () => {
    await fetchAliases().catch(() => {}); // the page's own requests report an outage
    const isStale = [...shownNames].some(([name, shown]) => aliasOf(name) !== shown);
    if (isStale && !signal.aborted) dispatchEvent(new Event("nameschange"));
  };
  poll(check, POLL_MS, signal);
}

/** What to show for a name from a game's log. */
export function shownName(name) {
  if (typeof name !== "string") return name;
  if (!shownNames.has(name)) shownNames.set(name, aliasOf(name));
  return shownNames.get(name);
}

/** `text` with aliases for the banned names that this page has shown. */
export function shownText(text) {
  if (!aliases.size || !shownNames.size) return text;
  const names = [...shownNames.keys()].sort((a, b) => b.length - a.length);
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const asWords = new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join("|")})(?![\\p{L}\\p{N}])`, "gu");
  return text.replace(asWords, (name) => shownNames.get(name));
}
