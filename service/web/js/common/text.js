// Formatting of lists, numbers, times and users' text.

const LIST = new Intl.ListFormat("en-GB");
const AGO = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const EXACT_TIME = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

export const joinWords = (items) => LIST.format(items);

export const plural = (number, noun) => (number === 1 ? noun : `${noun}s`);

export const countOf = (number, noun) => `${number.toLocaleString("en")} ${plural(number, noun)}`;

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `text` with a capital letter and a full stop. */
export const sentence = (text) => capitalize(text).replace(/[^.!?…]$/u, "$&.");

/** Whether two names are one player's. Case, spacing and Unicode form do not count. */
export function isSameName(one, other) {
  const plain = (name) => name.normalize("NFKC").toUpperCase().toLowerCase().trim().split(/\s+/);
  return plain(one).join(" ") === plain(other).join(" ");
}

export const ordinal = (rank) => rank + (["", "st", "nd", "rd"][rank] ?? "th");

/** Replace control and text-direction characters, which could disguise the text around them. */
export const replaceControls = (text) =>
  String(text).replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");

/** The same, for a text whose line breaks are kept. */
export const replaceControlsInLines = (text) => text.split(/\r?\n/).map(replaceControls).join("\n");

/** Format `seconds` in the largest unit that divides it exactly, such as "5 minutes". */
export function formatDuration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? UNITS.at(-1);
  return countOf(seconds / size, unit);
}

const largestUnit = (seconds) => UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);

/** Format `seconds` in its largest unit, rounded up, such as "2 hours". */
export function roughDuration(seconds) {
  const [unit, size] = largestUnit(seconds);
  return countOf(Math.ceil(seconds / size), unit);
}

/** Days are counted on the user's calendar, so "yesterday" is the day before today. */
export function timeAgo(timestamp, now = Date.now()) {
  const seconds = (now - Date.parse(timestamp)) / 1000;
  const [unit, size] = largestUnit(seconds);
  if (unit === "second") return "just now";
  if (unit !== "day") return AGO.format(-Math.floor(seconds / size), unit);
  const midnightBefore = (time) => new Date(time).setHours(0, 0, 0, 0);
  // Rounded, because a day on which the clocks change has 23 or 25 hours.
  return AGO.format(
    Math.round((midnightBefore(timestamp) - midnightBefore(now)) / 1000 / size),
    unit,
  );
}

/** Such as "25 Mar 2026, 14:50". */
export const formatDate = (timestamp) => DATE.format(new Date(timestamp));

/** The date, and the time to the millisecond. */
export const formatExactTime = (timestamp) => EXACT_TIME.format(new Date(timestamp));
