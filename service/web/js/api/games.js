// Finding, laying and joining tables.

import { get, post, randomHex } from "./http.js";
import { me } from "./memory.js";

export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

export const listGames = (query) => get(`/v1/games?${new URLSearchParams(query)}`);

export async function myGames() {
  try {
    return me() ? (await get("/v1/me")).games : [];
  } catch (error) {
    if (error.code === "unauthorized") return [];
    throw error;
  }
}

/** The entropy is made after the table's commitment is out, and goes into every shuffle. */
export const join = (id, { seat, invite } = {}) =>
  post(`${gamePath(id)}/join`, { seat, entropy: randomHex() }, { invite });

/** Lay a table and, if `seat` is given, sit there. */
export async function layTable(game, seats, options, seat) {
  const table = await post("/v1/games", { game, seats, options });
  if (seat !== undefined) await join(table.id, { seat });
  return table;
}
