// The commentary on what happens at every table.

import { GAMES } from "../games/index.js";
import { harmless, listed } from "../ui/words.js";

const HOW = { timeout: " runs out of time and", absence: ", who has left," };
const ENDINGS = {
  three_chicks: "with three chicks",
  turn_limit: "at the turn limit",
  feed_gone: "with the most eggs",
  forfeit: "as everyone else has left",
};
const NO_WINNER = {
  cancelled: "The table was cancelled",
  expired: "The game expired after 30 quiet days",
  abandoned: "The game was abandoned",
};

/** Names that tell seats apart, since one house bot may fill several. */
export function namesOf(seats) {
  return seats.map(({ seat, name }) => {
    if (name === null) return "Open seat";
    const isShared = seats.some((other) => other.name === name && other.seat !== seat);
    return harmless(isShared ? `${name} #${seat}` : name);
  });
}

export function tellResult({ winners, reason }, names) {
  if (!winners.length) return NO_WINNER[reason] ?? "Nobody wins";
  const verb = winners.length === 1 ? "wins" : "share the win";
  return `${listed(winners.map((seat) => names[seat]))} ${verb} ${ENDINGS[reason] ?? "the game"}`;
}

/** A line `{text, drawing, …}` for an event that brought `before` to `table`, or null. */
export function tellEvent(event, table, before) {
  const { type, data } = event;
  const game = GAMES.get(table.game);
  const names = namesOf(table.seats);
  switch (type) {
    case "created": {
      const host = harmless(data.creator ?? (data.ladder ? "A ladder" : "The house"));
      return { text: `${host} lays a table of ${game.title}.`, drawing: "barn" };
    }
    case "joined":
      return { text: `${names[data.seat]} sits down.` };
    case "unseated":
      return { text: `${namesOf(before.seats)[data.seat]} gives the seat back.` };
    case "moved": {
      const [deed, drawing, bubble] = game.story.tellMove(data.move, data.seat, names);
      const text = `${names[data.seat]}${HOW[data.by] ?? ""} ${deed}.`;
      return {
        text,
        drawing,
        bubbles: { [data.seat]: bubble },
        isCluck: data.move.type === "hatch",
      };
    }
    case "extended":
      return { text: "The server was down, so the clock gives that time back." };
    case "left": {
      const why = data.reason === "resigned" ? "resigns" : "left after three timeouts";
      return { text: `${listed(data.seats.map((seat) => names[seat]))} ${why}.` };
    }
    case "finished":
      return {
        text: `${tellResult(data, names)}.`,
        drawing: data.winners.length ? "rosette" : "barn",
        isHeading: true,
      };
    default:
      return game.story.tell(event, names, table);
  }
}
