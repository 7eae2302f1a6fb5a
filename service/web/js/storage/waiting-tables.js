// The tables at which this tab's player was last seen waiting for others.

import { loadValue, saveValue } from "./local.js";
import { currentPlayer } from "./players.js";

const KEPT = 20;

const storageName = () => `waitingTables.${currentPlayer()?.name}`;

export const waitingTables = () => loadValue(storageName(), []);

/** Note a table if it is waiting, and forget it otherwise. */
export function noteTable({ id, status }) {
  const others = waitingTables().filter((other) => other !== id);
  const ids = status === "waiting" ? [...others, id].slice(-KEPT) : others;
  if (currentPlayer() && String(ids) !== String(waitingTables())) saveValue(storageName(), ids);
}
