// Starts the app.

import { drawAccountButton } from "./account/menu.js";
import { GAMES } from "./games/registry.js";
import { route } from "./router.js";
import { loadArt } from "./ui/art.js";
import { loadStyle } from "./ui/styles.js";

addEventListener("hashchange", route);
addEventListener("playerchange", drawAccountButton);
await Promise.all([loadArt(), ...[...GAMES.values()].map((game) => loadStyle(game.stylesheet))]);
drawAccountButton();
route();
