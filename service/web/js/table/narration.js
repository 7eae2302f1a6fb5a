// The commentary on the events that all games share.
// The sentences are the same as in domain/table/narration.py, but for the house bots' names,
// and with no seat's number.

import { shownName } from "../api/aliases.js";
import { joinWords, plural, replaceControls } from "../common/text.js";
import { loadedGame } from "../games/registry.js";
import { describeResult, seatNames } from "./names.js";

const MOVED_BY = { timeout: " runs out of time and", absence: ", who has left," };

/**
 * The commentary line `{text, drawing, …}` for an event, or null to leave it out. `before` and
 * `table` are the table before and after the event.
 */
export function describeEvent(event, table, before) {
  const { type, data } = event;
  const game = loadedGame(table.game);
  const names = seatNames(table.seats);
  switch (type) {
    case "created": {
      const host = replaceControls(
        shownName(data.creator) ?? (data.ladder ? "A ladder" : "The house"),
      );
      return {
        text: `${host} creates a table of ${game.title} for ${names.length}.`,
        drawing: "barn",
      };
    }
    case "joined":
      return { text: `${names[data.seat]} takes a seat.` };
    case "unseated":
      return { text: `${seatNames(before.seats)[data.seat]} gives their seat back.` };
    case "moved": {
      const { action, bubble, ...effects } = game.narration.describeMove(
        data.move,
        data.seat,
        names,
      );
      const text = `${names[data.seat]}${MOVED_BY[data.by] ?? ""} ${action}.`;
      return { text, bubbles: { [data.seat]: bubble }, ...effects };
    }
    case "extended": {
      const seconds = Math.ceil((Date.parse(data.until) - Date.parse(data.since)) / 1000);
      const outage = `The server was down for ${seconds} ${plural(seconds, "second")}`;
      return { text: `${outage}, so the clock gives that time back.` };
    }
    case "left": {
      const who = joinWords(data.seats.map((seat) => names[seat]));
      const how = data.reason === "resigned" ? "resigned" : "left after three timeouts in a row";
      return { text: `${who} ${how}.` };
    }
    case "started":
    case "awaited":
      return null;
    case "finished":
      return {
        text: `${describeResult(table.game, data, names)}.`,
        drawing: data.winners.length ? "rosette" : "barn",
        isHeading: true,
      };
    default:
      return game.narration.describeEvent(event, names);
  }
}
