// Refusing what is newer than this app, which could only draw it wrongly or call it damaged.

import { TooNewError } from "../api/errors.js";
import { replaceControls } from "../common/text.js";
import { GAMES } from "./registry.js";

const REPLAY_VERSION = 1;
const LOG_FORMAT = 1;
const TABLE_OPTIONS = ["move_seconds", "bot_delay_ms", "private"];
const MAX_NAME_SHOWN = 40;

const quoted = (name) => `"${replaceControls(name.slice(0, MAX_NAME_SHOWN))}"`;
const isAbove = (version, known) => Number.isInteger(version) && version > known;

/**
 * Throw a TooNewError unless the app knows this game, log format and rules version. The argument
 * is the data of a `created` event, or a snapshot. Malformed values are left for the audit to report.
 */
export function requireKnownGame({ game: name, format, rules }) {
  if (isAbove(format, LOG_FORMAT)) throw new TooNewError(`log format ${format}`);
  if (typeof name !== "string") return;
  const game = GAMES.get(name);
  if (!game) throw new TooNewError(`the game ${quoted(name)}`);
  if (isAbove(rules, Math.max(...game.rulesVersions))) {
    throw new TooNewError(`version ${rules} of the rules of ${game.title}`);
  }
}

/** Throw a TooNewError unless the app knows the replay's version, game and options. */
export function requireKnownReplay({ version, events }) {
  if (isAbove(version, REPLAY_VERSION)) throw new TooNewError(`replay format ${version}`);
  const first = events?.[0];
  if (first?.type !== "created" || !first.data) return;
  requireKnownGame(first.data);
  const { game, options } = first.data;
  if (!GAMES.has(game) || options?.constructor !== Object) return;
  // An unknown option could change the deal, and the shuffle check would then fail a fair game.
  const known = [...TABLE_OPTIONS, ...GAMES.get(game).optionNames];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TooNewError(`the option ${quoted(unknown)}`);
}
