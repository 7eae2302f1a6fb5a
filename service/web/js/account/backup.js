// Keeping a sign-in safe: a browser may clear its storage, and Safari does after a week unused.

import { currentPlayer, hasCopy, noteCopy, refusedPlayer } from "../storage/players.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { downloadFile } from "../ui/download.js";
import { copyBox } from "../ui/sharing.js";

/** The current player's token, to copy or download. */
export function backupControls() {
  const { name, token } = currentPlayer();
  const download = () => {
    downloadFile("roost-sign-in.txt", `${token}\n`);
    noteCopy();
  };
  return [
    h(
      "p",
      null,
      "This token signs you in as ",
      h("bdi", null, name),
      " on any device. Keep it safe: whoever has it can play as you.",
    ),
    copyBox("Your token", token, noteCopy),
    button("Download it", download, { symbol: "download" }),
  ];
}

/** What the user should know about their sign-in, if anything. */
export function signInReminder(redraw) {
  const reminder = (...content) => h("div.reminder", null, content);
  if (refusedPlayer()) {
    return reminder(
      h(
        "span",
        null,
        "This server does not know ",
        h("bdi", null, refusedPlayer().name),
        ". It may have been started with other data. That sign-in is kept, in case it comes back.",
      ),
    );
  }
  return (
    currentPlayer() &&
    !hasCopy() &&
    reminder(
      h("span", null, "A browser can forget who you are, even after one week away."),
      button("Save your sign-in", () => dialog("Save your sign-in", backupControls).then(redraw)),
    )
  );
}
