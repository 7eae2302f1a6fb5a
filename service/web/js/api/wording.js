// The API's errors in a player's words. The API's own are written for programmers.

import { formatDate, roughDuration } from "../common/text.js";

const BY_CODE = new Map([
  ["unauthorized", "this server does not know that sign-in"],
  ["not_seated", "only this game's players can do that"],
  ["not_found", "it is not on this server, or it is private and needs its whole invite link"],
  ["not_running", "it is too late for that, or too early; have another look"],
  ["stale", "the table changed first; have another look"],
  ["not_your_turn", "the table changed first; have another look"],
  ["not_finished", "this game has not ended yet"],
  ["seat_taken", "that seat is not free"],
  ["too_large", "that is too large for this server"],
]);

const TERMS = new Map([
  ["allowed", "the list of players"],
  ["bots", "the house bots"],
  ["games", "a number of games"],
  ["starts_at", "the start time"],
]);

/** The message for one of the API's problem documents. */
export function plainMessage({ code, detail = "", field, request_id: requestId }) {
  if (code === "internal") return `the server went wrong; tell its operator "${requestId}"`;
  if (code === "unauthorized" && field === "player") return detail; // a ban
  if (detail.startsWith("the store is unavailable")) return "the server cannot answer just now";
  return (
    BY_CODE.get(code) ??
    (detail.startsWith(`${field}: `) ? detail.slice(field.length + 2) : detail)
      .replace(/ \((GET|POST|DELETE) [^)]*\)/, "")
      .replace(/(?:\b(?:a|an) )?`(\w+)`/g, (whole, term) => TERMS.get(term) ?? whole)
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, formatDate)
      .replace(/try again in (\d+) s$/, (_, seconds) => `try again in ${roughDuration(seconds)}`)
  );
}
