// Which rulings on the player's disputes they have not yet opened, in this browser.

import { get } from "../api/http.js";
import { loadValue, saveValue } from "../storage/local.js";

const MOST = 200;

/** Resolves to the ids of the games that have such a ruling. */
export async function gamesWithNewRulings() {
  const { disputes } = await get(`/v1/me/disputes?limit=${MOST}`);
  const seen = loadValue("seenRulings", []);
  const unseen = disputes.filter(({ id, status }) => status !== "open" && !seen.includes(id));
  return new Set(unseen.map(({ game }) => game));
}

export function noteRulingsSeen(disputes) {
  const ruled = disputes.filter(({ status }) => status !== "open").map(({ id }) => id);
  const seen = new Set([...ruled, ...loadValue("seenRulings", [])]);
  if (ruled.length) saveValue("seenRulings", [...seen].slice(0, 10 * MOST));
}
