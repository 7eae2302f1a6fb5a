// Listing, creating and joining tables.

import { currentPlayer } from "../storage/players.js";
import { get, post, randomHex } from "./http.js";

export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

export const listGames = (query) => get(`/v1/games?${new URLSearchParams(query)}`);

export async function myGames() {
  try {
    return currentPlayer() ? (await get("/v1/me")).games : [];
  } catch (error) {
    if (error.code === "unauthorized") return [];
    throw error;
  }
}

/**
 * Take a seat, and send random entropy. The server has already committed to its seed, so it cannot
 * choose the shuffles alone.
 */
export const joinTable = (id, { seat, invite } = {}) =>
  post(`${gamePath(id)}/join`, { seat, entropy: randomHex() }, { invite });

/** Create a table and, if `seat` is given, take that seat. */
export async function createTable(game, seats, options, seat) {
  const table = await post("/v1/games", { game, seats, options });
  if (seat !== undefined) await joinTable(table.id, { seat });
  return table;
}
