// Starts the app.

import { drawAccountButton } from "./account/button.js";
import { route } from "./router.js";
import { drawConnectionNotice } from "./ui/connection-notice.js";

addEventListener("hashchange", route);
addEventListener("signedout", route);
addEventListener("nameschange", route);
addEventListener("playerchange", drawAccountButton);
addEventListener("connectionchange", drawConnectionNotice);
drawAccountButton();
route();
