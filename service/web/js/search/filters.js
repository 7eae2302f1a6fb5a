// The filters of a search for games: as the address holds them, and as the API takes them.

const NAMES = [
  "player",
  "outcome",
  "opponent",
  "game",
  "day",
  "ladder",
  "status",
  "since",
  "until",
];
const ROLES = { won: "winner", lost: "loser" };

const withoutEmpty = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

/** The filters in an address's query, or in a form's data. Empty ones are left out. */
export const readFilters = (source) =>
  withoutEmpty(Object.fromEntries(NAMES.map((name) => [name, source.get(name)?.trim()])));

export function searchLink(filters) {
  const query = String(new URLSearchParams(withoutEmpty(filters)));
  return `#/replays${query && `?${query}`}`;
}

/** A day is one of the user's own calendar. The server refuses what is no date. */
function bounds(day) {
  const start = new Date(`${day}T00:00`);
  if (Number.isNaN(start.getTime())) return { since: day };
  const end = new Date(start);
  end.setDate(end.getDate() + 1);
  return { since: start.toISOString(), until: end.toISOString() };
}

/**
 * The query for `/v1/games` or `/v1/me/games`.
 * @param {Record<string, string>} filters
 */
export function apiQuery({ player, outcome, opponent, game, day, ladder, status, since, until }) {
  return withoutEmpty({
    status: status === "running" ? status : "finished",
    [ROLES[outcome] ?? "player"]: player,
    opponent,
    game,
    ladder,
    since,
    until,
    ...(day && bounds(day)),
  });
}
