// The dialog of the player button: switch player, copy a token, sign out.

import { myGames } from "../api/games.js";
import { get, requestJson } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { sendCommand } from "../evidence/signed-requests.js";
import { currentPlayer, forgetPlayer, savedPlayers } from "../storage/players.js";
import { button } from "../ui/buttons.js";
import { confirmDialog, dialog } from "../ui/dialogs.js";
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

/** A game with no clock would wait for a closed seat until it expires. */
async function resignEverywhere() {
  for (const { id } of (await myGames()).filter(({ status }) => status === "running")) {
    const table = await get(gamePath(id));
    if (table.you !== null && !table.result && !table.left.includes(table.you))
      await sendCommand(table, { type: "resign" });
  }
}

async function closeAccount(close) {
  const { name, token } = currentPlayer();
  const warning = "You resign your unfinished games. Nobody can play under this name again.";
  if (!(await confirmDialog(`Close ${name}'s account?`, warning, "Close it"))) return;
  await resignEverywhere();
  await requestJson("DELETE", "/v1/me", { token });
  forgetPlayer(token);
  close(true);
}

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
      currentPlayer() &&
        h(
          "details",
          null,
          h("summary", null, "Close your account"),
          h(
            "p",
            null,
            "Your name is then hidden on every page and list. It stays in the signed logs of your ",
            "games and ladders, which cannot be changed. Anyone can download a public one.",
          ),
          button("Close my account", () => closeAccount(close)),
        ),
    ],
  );
  if (hasChanged) navigate();
}
