// Creating a table, and sitting down at it.

import { post, requestJson } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { joinTable } from "../evidence/signed-requests.js";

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
