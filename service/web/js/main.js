// Starts the app.

import { drawAccountButton } from "./account/menu.js";
import { GAMES } from "./games/registry.js";
import { route } from "./router.js";
import { loadArt } from "./ui/art.js";
import { drawConnectionNotice } from "./ui/connection-notice.js";
import { loadStyle } from "./ui/styles.js";

addEventListener("hashchange", route);
addEventListener("signedout", route);
addEventListener("playerchange", drawAccountButton);
addEventListener("connectionchange", drawConnectionNotice);
await Promise.all([loadArt(), ...[...GAMES.values()].map((game) => loadStyle(game.stylesheet))]);
drawAccountButton();
route();
