// What the app calls the house bots. The API's names for them are programmers' words.

import { capitalize, isSameName } from "../common/text.js";

// The weakest is first.
const BOT_LEVELS = new Map([
  ["random", "Silly"],
  ["gentle", "Gentle"],
  ["heuristic", "Clever"],
  ["search", "Cunning"],
  ["expert", "Expert"],
]);

// A player may have one of these names. The second name always means the bot.
const SECOND_NAMES = new Map([
  ["expert", "expert (house)"],
  ["gentle", "gentle (house)"],
]);

const certainName = (bot) => SECOND_NAMES.get(bot) ?? bot;

/** The house bot that plays under `name`, which may be its second name. */
export const botOf = (name) =>
  [...SECOND_NAMES.keys()].find((bot) => certainName(bot) === name) ?? name;

/** The bots from the weakest to the strongest, and then any that the app does not know. */
export const byStrength = (bots) =>
  [...new Set([...BOT_LEVELS.keys(), ...bots])].filter((bot) => bots.includes(bot));

/** A word for how well a house bot plays. A bot that the app does not know keeps its own name. */
export const botLevel = (bot) => BOT_LEVELS.get(botOf(bot)) ?? capitalize(String(bot));

export const botName = (bot) => `${botLevel(bot)} bot`;

const CERTAIN_NAMES = [...BOT_LEVELS.keys()].map(certainName);

/** The API's name for the house bot that a user calls `text`, such as "clever bot", if any. */
export const botCalled = (text) => CERTAIN_NAMES.find((bot) => isSameName(botName(bot), text));

/** Whether the app itself calls a seat by this name. */
export const isAppsOwnName = (name) =>
  isSameName(name, "Open seat") || Boolean(botCalled(name.replace(/ #\d+$/, "")));

/** What to call a name in a search. One that may be a player's is left as it is. */
export const playerOrBotName = (name) => (CERTAIN_NAMES.includes(name) ? botName(name) : name);
