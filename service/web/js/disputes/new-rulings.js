// Which rulings on the player's disputes they have not yet opened, in this browser.

import { get } from "../api/http.js";
import { loadValue, saveValue } from "../storage/local.js";

const MOST = 200;

const seenRulings = () => loadValue("seenRulings", []);

/** Whether a dispute has a ruling that its filer has not seen in this browser. */
export const isNewRuling = ({ id, status }) => status !== "open" && !seenRulings().includes(id);

/** Resolves to the ids of the games in which one of the player's disputes has such a ruling. */
export async function gamesWithNewRulings() {
  const { disputes } = await get(`/v1/me/disputes?limit=${MOST}`);
  return new Set(disputes.filter(isNewRuling).map(({ game }) => game));
}

export const noteRulingSeen = (id) =>
  saveValue("seenRulings", [...new Set([id, ...seenRulings()])].slice(0, 10 * MOST));
