// The commentary on the events that all games share.
// The sentences are the same as in domain/table/narration.py, but for the house bots' names.

import { shownName } from "../api/aliases.js";
import { joinWords, plural, replaceControls } from "../common/text.js";
import { botName } from "../games/house-bots.js";
import { GAMES, loadedGame } from "../games/registry.js";

const MOVED_BY = { timeout: " runs out of time and", absence: ", who has left," };

const NO_WINNER = {
  cancelled: "The table was cancelled",
  expired: "The game expired after 30 quiet days",
  abandoned: "The game was abandoned",
};

export const VOIDED = "Does not count: a dispute was upheld";

/** A name for each seat. A house bot that fills several seats gets the seat's number added. */
export function seatNames(seats) {
  const names = seats.map(({ kind, name }) => (kind === "bot" ? botName(name) : shownName(name)));
  return names.map((name, seat) => {
    if (name === null) return "Open seat";
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return replaceControls(isShared ? `${name} #${seat}` : name);
  });
}

export function describeResult(gameName, { winners, reason }, names) {
  if (!winners.length) return NO_WINNER[reason] ?? "Nobody wins";
  const endings = {
    forfeit: "as everyone else has left",
    ...GAMES.get(gameName)?.endings,
  };
  const verb = winners.length === 1 ? "wins" : "share the win";
  return `${joinWords(winners.map((seat) => names[seat]))} ${verb} ${endings[reason] ?? "the game"}`;
}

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
      return { text: `${names[data.seat]} takes seat ${data.seat}.` };
    case "unseated":
      return { text: `${seatNames(before.seats)[data.seat]} gives seat ${data.seat} back.` };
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
