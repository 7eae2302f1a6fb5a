// Listing, creating and joining tables.

import { currentPlayer } from "../storage/players.js";
import { get, post, randomHex, requestJson } from "./http.js";

export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

export const listGames = (query) => get(`/v1/games?${new URLSearchParams(query)}`);

/** The current player's unfinished games: where they have a seat, and then what they only host. */
export async function myGames() {
  if (!currentPlayer()) return [];
  try {
    const { games, hosted } = await get("/v1/me");
    const onlyHosted = hosted.filter(({ id }) => !games.some((game) => game.id === id));
    return [...games, ...onlyHosted.map((game) => ({ ...game, isOnlyHosted: true }))];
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
  try {
    if (seat !== undefined) await joinTable(table.id, { seat });
  } catch (error) {
    // Leave no table behind that its host never saw. If this fails too, the lobby lists it.
    await requestJson("DELETE", gamePath(table.id)).catch(() => {});
    throw error;
  }
  return table;
}
