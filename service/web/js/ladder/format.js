// Formatting that a ladder's tables and chart share.

import { countOf } from "../common/text.js";
import { h } from "../ui/dom.js";

/** A whole percentage. Only "never" gives 0, and only "always" gives 100. */
export const percent = (share) =>
  share > 0 && share < 1 ? Math.min(Math.max(Math.round(100 * share), 1), 99) : 100 * share;

/** An Elo rating with its sign, such as "+35". */
export const signed = (elo) => (elo > 0 ? `+${elo}` : String(elo));

/** One decimal, with no sign on a zero. */
export const oneDecimal = (number) => number.toFixed(1).replace(/^-(?=0\.0$)/, "");

export const column = (...content) => h("th", { scope: "col" }, content);

export const truncationNote = (limit, standings) =>
  standings.length > limit && `The best ${limit} are shown.`;

/** Such as "Paused: 12 of 200 games". */
export function progressText({ status, phase, games, games_played: played, unlimited }) {
  const words = { waiting: "Not started", playing: "Running", paused: "Paused" };
  const state = words[phase] ?? (status === "stopped" ? "Stopped" : "Finished");
  const count = unlimited ? "" : `${played.toLocaleString("en")} of `;
  return `${state}: ${count}${countOf(unlimited ? played : games, "game")}`;
}
