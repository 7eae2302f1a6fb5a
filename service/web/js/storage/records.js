// What this browser sent and got lately: "What a client saves" in docs/spec/evidence.md.

import { loadValue, removeValue, saveValue } from "./local.js";

const GAMES_WITH_RECORDS = 40;

/** A game's lines, oldest first. Each is `{sent}`, `{receipt}`, `{note}` or `{code, failed}`. */
export const recordOf = (id) => loadValue(`record.${id}`, []);

export function addToRecord(id, line) {
  const ids = [id, ...loadValue("records", []).filter((other) => other !== id)];
  for (const old of ids.splice(GAMES_WITH_RECORDS)) removeValue(`record.${old}`);
  saveValue("records", ids);
  saveValue(`record.${id}`, [...recordOf(id), line]);
}

/** What was saved when the server's answer did not fit in this game, or null. */
export const mismatchOf = (id) => loadValue(`mismatch.${id}`);

export const saveMismatch = (id, mismatch) => saveValue(`mismatch.${id}`, mismatch);
