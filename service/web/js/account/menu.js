// The player button in the page header, and its dialog: switch player, copy a token, sign out.

import { currentPlayer, forgetPlayer, savedPlayers, switchPlayer } from "../storage/players.js";
import { icon } from "../ui/art.js";
import { baseButton, button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { navigate } from "../ui/links.js";
import { copyBox } from "../ui/sharing.js";
import { nameForm, tokenForm } from "./sign-in.js";

async function showAccount() {
  const others = savedPlayers().filter(({ name }) => name !== currentPlayer()?.name);
  const hasChanged = await dialog(
    currentPlayer() ? `Playing as ${currentPlayer().name}` : "Who is playing?",
    (close) => [
      h(
        "div.row",
        null,
        others.map((player) =>
          button(`Switch to ${player.name}`, () => {
            switchPlayer(player);
            close(true);
          }),
        ),
      ),
      nameForm(currentPlayer() ? "A new player" : "Your name", close),
      h(
        "details",
        null,
        h("summary", null, "Use a player on another device"),
        currentPlayer() && [
          h("p", null, "Whoever has this token can play as you."),
          copyBox("Your token", currentPlayer().token),
        ],
        tokenForm(close),
      ),
      currentPlayer() &&
        h(
          "details",
          null,
          h("summary", null, "Sign out"),
          h(
            "p",
            null,
            "This browser forgets the token. Without a copy of it, the name is lost for good.",
          ),
          button("Forget this player", () => {
            forgetPlayer(currentPlayer().token);
            close(true);
          }),
        ),
    ],
  );
  if (hasChanged) navigate();
}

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
