// What the app calls the house bots. The API's names for them are programmers' words.

import { capitalize } from "../ui/text.js";

const BOT_LEVELS = new Map([
  ["random", "Silly"],
  ["heuristic", "Clever"],
  ["search", "Cunning"],
]);

/** A word for how well a house bot plays. A bot that the app does not know keeps its own name. */
export const botLevel = (bot) => BOT_LEVELS.get(bot) ?? capitalize(String(bot));

export const botName = (bot) => `${botLevel(bot)} bot`;

/** The API's name for the house bot that a user calls `text`, such as "clever bot", if any. */
export const botCalled = (text) =>
  [...BOT_LEVELS.keys()].find((bot) => botName(bot).toLowerCase() === text.toLowerCase());

/** What to call a player who may be a house bot. No player can register a house bot's name. */
export const playerOrBotName = (name) => (BOT_LEVELS.has(name) ? botName(name) : name);
