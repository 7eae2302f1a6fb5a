// The dialog of the player button: switch player, copy a token, sign out.

import { currentPlayer, forgetPlayer, savedPlayers } from "../storage/players.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { submitHandler } from "../ui/forms.js";
import { navigate } from "../ui/links.js";
import { backupControls } from "./backup.js";
import { nameForm, signIn, tokenForm } from "./sign-in.js";
import { showTokens } from "./tokens.js";

function switchForm(player, close) {
  const newest = savedPlayers().find(({ name }) => name === player.name);
  const label = `Switch to ${player.name}${newest.token === player.token ? "" : " (older sign-in)"}`;
  const onsubmit = submitHandler(async () => {
    try {
      await signIn(player.token);
      close(true);
    } catch (error) {
      if (error.code === "unauthorized") error.remedy = forgetButton(player, close);
      throw error;
    }
  });
  return h("form.stack", { onsubmit }, h("button.button", null, label));
}

const forgetButton = ({ token }, close) =>
  button("Forget this player", () => {
    forgetPlayer(token);
    close(true);
  });

export async function showAccount() {
  const others = savedPlayers().filter(({ token }) => token !== currentPlayer()?.token);
  const hasChanged = await dialog(
    currentPlayer() ? `Playing as ${currentPlayer().name}` : "Who is playing?",
    (close) => [
      h(
        "div.row",
        null,
        others.map((player) => switchForm(player, close)),
      ),
      nameForm(currentPlayer() ? "A new player" : "Your name", close),
      currentPlayer() &&
        h("details", null, h("summary", null, "Save your sign-in"), backupControls()),
      h("details", null, h("summary", null, "Sign in with a token"), tokenForm(close)),
      currentPlayer() && button("Tokens for programs", showTokens),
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
          forgetButton(currentPlayer(), close),
        ),
    ],
  );
  if (hasChanged) navigate();
}
