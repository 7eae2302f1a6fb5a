// The receipts that the server gave to this browser's players.

import { loadValue, saveValue } from "./local.js";

const GAMES_WITH_RECEIPTS = 500;

export const receiptsOf = (id) => loadValue("receipts", []).filter(({ game }) => game === id);

/**
 * Save a receipt, keeping only a game's first and newest. The first shows when the seed was
 * committed. The newest covers all earlier events, through the hash chain.
 */
export function saveReceipt(receipt) {
  const own = [...receiptsOf(receipt.game), receipt].sort((a, b) => a.seq - b.seq);
  const kept = own[0].seq === own.at(-1).seq ? [own[0]] : [own[0], own.at(-1)];
  const others = loadValue("receipts", []).filter(({ game }) => game !== receipt.game);
  saveValue("receipts", [...others, ...kept].slice(-2 * GAMES_WITH_RECEIPTS));
}
