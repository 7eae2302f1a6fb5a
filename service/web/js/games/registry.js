// The games that the app can draw. docs/adding-a-game.md says what a game's folder holds.

import clukCluk from "./cluk-cluk/index.js";
import piouPiou from "./piou-piou/index.js";

/** By their names in the API. */
export const GAMES = new Map([piouPiou, clukCluk].map((game) => [game.name, game]));

/** The `title` and `mascot` for a list. It works for any game, also one that the app cannot draw. */
export const gameLabel = (name) => GAMES.get(name) ?? { title: name, mascot: "barn" };
