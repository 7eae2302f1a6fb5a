// What a ladder's form holds, and how that becomes the terms that the API takes.

import { botOf } from "../games/house-bots.js";
import { fieldError } from "../ui/forms.js";
import { rosterText } from "./roster-field.js";

const DEFAULT_GAMES = 200;

/** A timestamp as a `datetime-local` input holds it: on the user's own clock. */
function localTime(timestamp) {
  if (!timestamp) return "";
  const time = new Date(timestamp);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

const timestampOf = (local) => (local ? new Date(local).toISOString() : null);

export const newValues = (game) => ({
  name: "",
  game: game.name,
  players: game.min_seats,
  schedule: "open",
  bots: game.bots,
  wait_for_player: null, // until the user chooses
  games: DEFAULT_GAMES,
  unlimited: false,
  move_seconds: 60,
  allowed: "",
  roster: null,
  entry_code: "",
  private: false,
  signed_entries: false,
  invitations: false,
  hosted: false,
  hide_names: false,
  starts_at: "",
  ends_at: "",
  games_per_hour: "",
  grace_seconds: 60,
  concurrency: 8,
});

/** The players and house bots whom the host has removed. The terms may still list them. */
export const removedFrom = ({ standings }) =>
  new Set(standings.filter(({ status }) => status === "removed").map(({ player }) => player));

/** The server never gives a code back, so an empty `entry_code` keeps the one that it has. */
export function valuesOf(ladder) {
  const stays = (name) => !removedFrom(ladder).has(name);
  const names = ladder.allowed?.filter(stays);
  const text = rosterText(names ?? []);
  return {
    ...ladder,
    bots: ladder.bots.filter(stays).map(botOf),
    games: ladder.unlimited ? ladder.games_played + DEFAULT_GAMES : ladder.games,
    allowed: text,
    roster: text ? { names, asked: { text } } : null,
    entry_code: "",
    starts_at: localTime(ladder.starts_at),
    ends_at: localTime(ladder.ends_at),
    games_per_hour: ladder.games_per_hour ?? "",
  };
}

/** A start in the past would begin a round robin at once, without those who have yet to come. */
export function requireFutureTimes(terms) {
  for (const name of ["starts_at", "ends_at"])
    if (terms[name] && Date.parse(terms[name]) < Date.now())
      throw fieldError(name, "that time has passed; give a later one, or leave it empty");
}

/** Unless the user has chosen, house bots wait only if the form shows that players are expected. */
export const waitsForPlayer = (values) =>
  values.wait_for_player ?? Boolean(values.allowed.trim() || values.entry_code);

export const isUnlimited = (values) => values.unlimited && values.schedule === "open";

/** The terms that can be given both to a new ladder and to one that exists. */
export function termsOf(values) {
  const ids = values.roster?.student_ids ?? {};
  return {
    name: values.name.trim(),
    bots: values.bots,
    wait_for_player: values.schedule === "open" && waitsForPlayer(values),
    ...(isUnlimited(values) ? { unlimited: true } : { games: Number(values.games) }),
    move_seconds: Number(values.move_seconds),
    allowed: values.roster?.names ?? null,
    ...(Object.keys(ids).length > 0 && { student_ids: ids }),
    ...(values.entry_code && !values.invitations && { entry_code: values.entry_code }),
    ...(values.drops_code && { entry_code: null }),
    starts_at: timestampOf(values.starts_at),
    ends_at: timestampOf(values.ends_at),
    games_per_hour: Number(values.games_per_hour) || null,
    grace_seconds: Number(values.grace_seconds),
    concurrency: Number(values.concurrency),
  };
}

/** Only the terms that the user changed, so that a change made elsewhere is not undone. */
export function changedTerms(ladder, values) {
  const before = termsOf(valuesOf(ladder));
  const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(termsOf(values)).filter(differs));
}
