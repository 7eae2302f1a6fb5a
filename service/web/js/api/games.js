// Lists of games, and players' records.

import { currentPlayer } from "../storage/players.js";
import { get } from "./http.js";

export const listGames = (query) => get(`/v1/games?${new URLSearchParams(query)}`);

// The space keeps a name such as ".." from being read as a folder. The server ignores it.
export const getProfile = (name) => get(`/v1/players/${encodeURIComponent(`${name} `)}`);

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
