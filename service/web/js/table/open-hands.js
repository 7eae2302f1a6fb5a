// Watching a table of house bots with their cards face up.

import { get } from "../api/http.js";
import { retry } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { button } from "../ui/buttons.js";
import { toast } from "../ui/toast.js";
import { snapshotFor } from "./snapshot.js";

/**
 * Returns `toggle()`, which draws the button, and `moment()`. While the hands are open, that gives
 * the newest `{table, folded, openViews}` whose cards have arrived, and asks for newer ones.
 */
export function createOpenHands(live, { invite, signal, redraw }) {
  const isAllowed = live.table.seats.every(({ kind }) => kind === "bot");
  let isOpen = false;
  let isFetching = false;
  let shown = null;

  async function fetchCards(folded) {
    isFetching = true;
    try {
      const { views } = await retry(
        () => get(`${gamePath(folded.id)}/hands?at=${folded.seq}`, { invite }),
        (error) => error.isTemporary && isOpen && !signal.aborted,
      );
      shown = { table: { ...snapshotFor(folded, null), legal: [] }, folded, openViews: views };
    } catch (error) {
      if (isOpen && !signal.aborted) toast(error.message);
      isOpen = false;
    }
    isFetching = false;
    redraw();
  }

  function moment() {
    if (!isOpen) return null;
    const newest = live.history.tables.at(-1);
    if (newest?.state && newest !== shown?.folded && !isFetching) fetchCards(newest);
    return shown;
  }

  function flip() {
    isOpen = !isOpen;
    shown = null;
    redraw();
  }

  const toggle = () =>
    isAllowed &&
    button(isOpen ? "Hide their cards" : "Show their cards", flip, { key: "hands", symbol: "eye" });
  return { toggle, moment };
}
