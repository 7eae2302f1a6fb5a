// The games that the app can draw. docs/reference/adding-a-game.md says what a game's folder holds.

import { loadModule } from "../api/modules.js";
import { loadStyle } from "../ui/styles.js";
import clukCluk from "./cluk-cluk/about.js";
import piouPiou from "./piou-piou/about.js";

/** Each game's `about.js`, by its name in the API. */
export const GAMES = new Map([piouPiou, clukCluk].map((game) => [game.name, game]));

/** The `title` and `mascot` for a list. It works for any game, also one that the app cannot draw. */
export const gameLabel = (name) => GAMES.get(name) ?? { title: name, mascot: "barn" };

/** @type {Map<string, Game>} */
const loaded = new Map();

/** Resolves to a game with the parts in its `index.js`, or to undefined if the app lacks it. */
export async function loadGame(name) {
  if (GAMES.has(name) && !loaded.has(name)) {
    const { default: parts } = await loadModule(GAMES.get(name).load);
    await loadStyle(parts.stylesheet);
    loaded.set(name, { ...GAMES.get(name), ...parts });
  }
  return loaded.get(name);
}

/** A game for which `loadGame` has been awaited. */
export const loadedGame = (name) => loaded.get(name);
