// Telling a player that a table at which they waited was turned down.

import { get } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { gameLabel } from "../games/registry.js";
import { currentPlayer } from "../storage/players.js";
import { noteTable, waitingTables } from "../storage/waiting-tables.js";
import { describeDeclining } from "../table/names.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

/** Returns `check(mine)`, to call with the player's unfinished games, and `draw()`. */
export function declinedTables(redraw) {
  const declined = new Map();

  async function lookAt(id) {
    const table = await get(gamePath(id)).catch((error) => {
      if (error.code !== "not_found") throw error;
      return { id };
    });
    const decliner = table.seats?.[table.declined_by]?.name;
    if (decliner && decliner !== currentPlayer()?.name) declined.set(id, table);
    else noteTable(table);
  }

  async function check(mine) {
    const isGone = (id) => !declined.has(id) && !mine.some((game) => game.id === id);
    await Promise.all(waitingTables().filter(isGone).map(lookAt));
    mine.forEach(noteTable);
  }

  function notice(table) {
    const dismiss = () => {
      declined.delete(table.id);
      noteTable(table);
      redraw();
    };
    const text = `${describeDeclining(table)} to your game of ${gameLabel(table.game).title}.`;
    return h(
      "div.reminder",
      { key: table.id, role: "status" },
      h("span", null, text),
      button("OK", dismiss),
    );
  }

  return { check, draw: () => [...declined.values()].map(notice) };
}
