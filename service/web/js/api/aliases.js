// Banned players' names. The server hides them everywhere but in signed logs, so pages do it there.

import { hex, utf8 } from "../common/bytes.js";
import { sha256 } from "../common/sha256.js";
import { get } from "./http.js";

const PATIENCE_MS = 5000;

let aliases = new Map(); // by a name's digest
const shownNames = new Map(); // by name

/** Fetch the aliases. If that fails, the last ones stay, so that a replay file opens offline. */
export async function loadAliases() {
  const options = { token: null, signal: AbortSignal.timeout(PATIENCE_MS) };
  const answer = await get("/v1/aliases", options).catch(() => null);
  if (answer) aliases = new Map(Object.entries(answer.aliases));
  shownNames.clear();
}

/** What to show for a name from a game's log. */
export function shownName(name) {
  if (!aliases.size || typeof name !== "string") return name;
  if (!shownNames.has(name)) shownNames.set(name, aliases.get(hex(sha256(utf8(name)))) ?? name);
  return shownNames.get(name);
}

/** `text` with aliases for the banned names that this page has shown. */
export function shownText(text) {
  if (!shownNames.size) return text;
  const names = [...shownNames.keys()].sort((a, b) => b.length - a.length);
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const asWords = new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join("|")})(?![\\p{L}\\p{N}])`, "gu");
  return text.replace(asWords, (name) => shownNames.get(name));
}
