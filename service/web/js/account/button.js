// The player button in the page header.

import { loadModule } from "../api/modules.js";
import { currentPlayer } from "../storage/players.js";
import { icon } from "../ui/art.js";
import { baseButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";

const showAccount = async () => (await loadModule(() => import("./menu.js"))).showAccount();

export function drawAccountButton() {
  const name = currentPlayer()?.name ?? "Guest";
  patch(
    document.getElementById("account"),
    baseButton(
      ".account",
      showAccount,
      { "aria-label": `Player: ${name}` },
      icon("person"),
      h("bdi", null, name),
    ),
  );
}
