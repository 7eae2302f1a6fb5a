// The server's signing keys, as this browser first saw them.

import { get } from "../api/http.js";
import { hex, utf8 } from "../common/bytes.js";
import { sha256 } from "../common/sha256.js";
import { loadValue, saveValue } from "../storage/local.js";

// Pins belong to a token, because a new server at an old address has new tokens.
const storageName = ({ token }) => `pins.${hex(sha256(utf8(token))).slice(0, 16)}`;

export const pinsOf = (player) => loadValue(storageName(player), []);

export const listedKeys = async () => (await get("/v1/keys")).keys.map(({ key }) => key);

/** Whether `key` is the server's. A new key is accepted if the server lists it with a pinned one. */
export async function isServersKey(player, key) {
  const pins = pinsOf(player);
  if (pins.includes(key)) return true;
  const listed = await listedKeys();
  if (pins.length && !pins.some((pin) => listed.includes(pin))) return false;
  saveValue(storageName(player), [...new Set([...pins, ...listed])]);
  return listed.includes(key);
}
