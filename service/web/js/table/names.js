// What the seats of a table are called, and how its result is put.

import { shownName } from "../api/aliases.js";
import { joinWords, replaceControls } from "../common/text.js";
import { botName, isAppsOwnName } from "../games/house-bots.js";
import { GAMES } from "../games/registry.js";

const NO_WINNER = {
  cancelled: "The table was cancelled",
  expired: "The game expired after 30 quiet days",
  abandoned: "The game was abandoned",
};

export const VOIDED = "Does not count: a dispute was upheld";

const ALIKE_LETTERS = 6;
const BRIEF_LETTERS = 9;

function nameOf({ kind, name }) {
  if (kind === "bot") return botName(name);
  if (name === null) return "Open seat";
  // The server refuses these names now, but a player who has one keeps it.
  return isAppsOwnName(shownName(name)) ? `${name} (a player)` : shownName(name);
}

/** Number the names that occur more than once, from 1. */
const numbered = (names) =>
  names.map((name, seat) => {
    const copies = (list) => list.filter((other) => other === name).length;
    const isShared = copies(names) > 1 && name !== "Open seat";
    return isShared ? `${name} #${copies(names.slice(0, seat + 1))}` : name;
  });

/** A name for each seat. A house bot that fills several seats gets a number in each. */
export const seatNames = (seats) => numbered(seats.map(nameOf)).map(replaceControls);

/** The names, with long ones that begin alike cut down to the word that differs: "…Johnston". */
export function briefNames(seats) {
  const names = seatNames(seats);
  const letters = names.map((name) => [...name]);
  const cut = (own, seat) => {
    const shared = (other) => [...own, null].findIndex((letter, n) => letter !== other[n]);
    const differsAt = Math.max(...letters.filter((other) => other !== own).map(shared));
    const isBotOrAlias = seats[seat].kind === "bot" || names[seat].startsWith("[");
    if (isBotOrAlias || differsAt < ALIKE_LETTERS || own.length <= BRIEF_LETTERS)
      return names[seat];
    const start = own.lastIndexOf(" ", differsAt) + 1;
    const word = own.slice(start, [...own, " "].indexOf(" ", start));
    if (word.length <= BRIEF_LETTERS) return `${start ? "…" : ""}${word.join("")}`;
    const from = Math.min(differsAt, own.length - 5);
    return `${own.slice(0, 3).join("")}…${own.slice(from, from + 5).join("")}`;
  };
  return numbered(letters.map(cut));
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
 * Who turned a table down.
 * @param {Snapshot} table
 */
export const describeDeclining = ({ seats, declined_by: seat }) =>
  `${seatNames(seats)[seat]} said no thanks`;
