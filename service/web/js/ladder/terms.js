// A ladder's terms and what it is waiting for, in words.

import { countOf, formatDate, formatDuration, joinWords } from "../common/text.js";
import { h } from "../ui/dom.js";

/** Whether nothing but `wait_for_player` keeps the house bots from playing. */
export const botsAreWaiting = (ladder) =>
  ladder.phase === "playing" &&
  ladder.schedule === "open" &&
  ladder.wait_for_player &&
  entered(ladder).length >= ladder.players &&
  entered(ladder).every(({ kind }) => kind === "bot");

const entered = ({ standings }) => standings.filter(({ status }) => status === "entered");

function beforeStart(ladder) {
  const here = new Set(entered(ladder).map(({ player }) => player));
  const missing = (ladder.allowed ?? []).filter((name) => !here.has(name));
  const when = ladder.starts_at && formatDate(ladder.starts_at);
  const allHere =
    ladder.schedule === "round_robin" && ladder.allowed && "as soon as all have entered";
  const conditions = [when && `on ${when}`, allHere].filter(Boolean).join(", or ");
  return [
    `It starts ${conditions}. `,
    missing.length > 0 && `Not here yet: ${joinWords(missing)}.`,
  ];
}

/** Why a running ladder starts no games, if it does not. */
export function waitingReason(ladder) {
  if (ladder.phase === "waiting") return beforeStart(ladder);
  if (ladder.phase !== "playing")
    return ladder.playing.length > 0 && `Finishing ${countOf(ladder.playing.length, "game")}.`;
  if (botsAreWaiting(ladder)) return "It is waiting for a player's bot.";
  if (ladder.bots_rest_until)
    return `The house bots rest until ${formatDate(ladder.bots_rest_until)}.`;
  const lacking = ladder.schedule === "open" ? ladder.players - entered(ladder).length : 0;
  return lacking > 0 && `It needs ${countOf(lacking, "more entrant")}.`;
}

export function termTags(ladder) {
  const { grace_seconds: grace, games_per_hour: pace, ends_at: end } = ladder;
  const tags = [
    ladder.schedule === "round_robin" && [
      "Round robin",
      grace ? `Forfeit after ${formatDuration(grace)} away` : "Forfeit if away",
    ],
    ladder.private && "Private",
    ladder.signed_entries && "Signed entries",
    ladder.hosted && "The host runs the bots",
    ladder.hide_names && "Opponents unnamed",
    ladder.needs_code && (ladder.invitations ? "By invitation" : "Entry code"),
    pace && `${countOf(pace, "game")} an hour`,
    end && `Until ${formatDate(end)}`,
  ];
  const shown = tags.flat().filter(Boolean);
  return h(
    "div.row",
    null,
    shown.map((tag) => h("span.tag", null, tag)),
  );
}
