// The games that the app can draw, by their names in the API.

import clukCluk from "./cluk-cluk/index.js";
import piouPiou from "./piou-piou/index.js";

export const GAMES = new Map([piouPiou, clukCluk].map((game) => [game.name, game]));

export const GAME_CHOICES = [...GAMES.values()].map(({ name, title }) => [name, title]);

export const seatChoices = (game) =>
  Array.from({ length: GAMES.get(game).mostSeats - 1 }, (_, n) => [n + 2, n + 2]);

export const HOUSE_BOTS = new Map([
  ["random", "Silly"],
  ["heuristic", "Clever"],
  ["search", "Cunning"],
]);
