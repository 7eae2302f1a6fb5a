// Small pieces of English.

const LIST = new Intl.ListFormat("en-GB");
const AGO = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

export const listed = (items) => LIST.format(items);

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const ordinal = (rank) => rank + (["", "st", "nd", "rd"][rank] ?? "th");

/** Users' text without the control and direction characters that could disguise its neighbours. */
export const harmless = (text) =>
  String(text).replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");

/** In the largest unit that measures it exactly. */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? UNITS.at(-1);
  return counted(seconds / size, unit);
}

export function ago(instant) {
  const seconds = (Date.now() - Date.parse(instant)) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
  return unit === "second" ? "just now" : AGO.format(-Math.floor(seconds / size), unit);
}

export const timeOf = (instant) => new Date(instant).toLocaleString();
