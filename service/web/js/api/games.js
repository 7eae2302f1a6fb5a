// Listing, creating and joining tables.

import { joinTable } from "../evidence/signed-requests.js";
import { currentPlayer } from "../storage/players.js";
import { get, post, requestJson } from "./http.js";
import { gamePath } from "./urls.js";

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
