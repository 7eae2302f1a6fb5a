// Creating a table, and sitting down at it.

import { post, requestJson } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { pageSignal } from "../common/page.js";
import { joinTable } from "../evidence/signed-requests.js";

/** Leave no table behind that its host never saw. If this fails too, the lobby lists it. */
const cancel = ({ id }) => requestJson("DELETE", gamePath(id)).catch(() => {});

/** Create a table and, if `seat` is given, take that seat. Leaving the page meanwhile undoes it. */
export async function createTable(game, seats, options, seat) {
  const page = pageSignal();
  const table = await post("/v1/games", { game, seats, options }, { undo: cancel });
  try {
    if (seat !== undefined) await joinTable(table.id, { seat });
    page.throwIfAborted();
  } catch (error) {
    await cancel(table);
    throw error;
  }
  return table;
}
