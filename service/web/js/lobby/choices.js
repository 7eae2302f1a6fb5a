// The games, seat counts and house bots that forms offer. A `game` here comes from `serverGames`.

import { serverGames } from "../api/rules.js";
import { byStrength } from "../games/house-bots.js";
import { GAMES } from "../games/registry.js";
import { loadValue, saveValue } from "../storage/local.js";

/** The server's games that this app can also draw. */
export const playableGames = async () =>
  (await serverGames()).filter(({ name }) => GAMES.has(name));

export const gameChoices = (games) => games.map(({ name, title }) => [name, title]);

export const seatChoices = ({ min_seats: min, max_seats: max }) =>
  Array.from({ length: max - min + 1 }, (_, n) => [min + n, min + n]);

/** The number of seats nearest to `count` that the game allows. */
export const clampSeats = (game, count) =>
  Math.min(Math.max(count, game.min_seats), game.max_seats);

/** The house bots that can play any of the games, with the weakest first. */
export const botChoices = (...games) => byStrength(games.flatMap((game) => game.all_bots));

/** `bot` if the game has it, or else the game's first bot. */
export const availableBot = (game, bot) => (game.all_bots.includes(bot) ? bot : game.bots[0]);

export const preferredBot = () => loadValue("bot", "heuristic");
export const setPreferredBot = (bot) => saveValue("bot", bot);
