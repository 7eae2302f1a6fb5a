// The tables whose players share this device.

import { loadValue, saveValue } from "../storage/local.js";
import { savedPlayers } from "../storage/players.js";

const KEPT = 100;

const sharedTables = () => loadValue("sharedTables", []);

/** `players` are in seat order. Only their names are kept here, so forgetting a player works. */
export function saveSharedTable({ id, invite }, players) {
  const others = sharedTables().filter((table) => table.id !== id);
  const names = players.map(({ name }) => name);
  saveValue("sharedTables", [{ id, invite, names }, ...others].slice(0, KEPT));
}

/**
 * `{id, invite, players}`, or null unless the table's players share this device. One whom this
 * browser has forgotten has no `token`. The table stays covered then too.
 */
export function sharedTable(id) {
  const { invite, names = [] } = sharedTables().find((table) => table.id === id) ?? {};
  const players = names.map((name) => savedPlayers().find((it) => it.name === name) ?? { name });
  return players.some(({ token }) => token) ? { id, invite, players } : null;
}
