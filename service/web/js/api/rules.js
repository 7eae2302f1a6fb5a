// The games that the server offers.

import { get } from "./http.js";

let games = null;

/**
 * Each game as GET /v1/rules gives it, with `name`, `title`, `min_seats`, `max_seats`, `all_bots`,
 * and the `bots` to seat by default. The list is fetched once, and needs no token.
 */
export async function serverGames() {
  games ??= (await get("/v1/rules", { token: null })).games;
  return games;
}
