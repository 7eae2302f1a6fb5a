// The lists of finished games, and the place to drop a replay file.

import { pagedGames } from "../lobby/game-list.js";
import { currentPlayer } from "../storage/players.js";
import { art } from "../ui/art.js";
import { actionHandler } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { pageHeading, section } from "../ui/layout.js";
import { setTitle } from "../ui/links.js";
import { openReplayFile } from "./replay-file.js";

export async function replaysPage(root) {
  const everyone = pagedGames({ status: "finished" }, "No game has finished yet.", draw);
  const mine =
    currentPlayer() &&
    pagedGames(
      { status: "finished", player: currentPlayer().name },
      "You have finished no public game yet.",
      draw,
    );
  const onchange = actionHandler(({ target }) =>
    openReplayFile(target.files).finally(() => {
      target.value = "";
    }),
  );
  const ondrop = actionHandler((event) => openReplayFile(event.dataTransfer.files));

  function draw() {
    patch(
      root,
      pageHeading("Replays", "Every card of every game, checked in your browser."),
      h(
        "label.drop",
        { ondrop, ondragover: (event) => event.preventDefault() },
        art("nest"),
        h(
          "span",
          null,
          h("strong", null, "Open a replay file"),
          "Choose one or drop it here, with its evidence file if you have that. ",
          "The replay is also sent to this server, which checks the moves.",
        ),
        h("input.visually-hidden", { type: "file", multiple: true, onchange }),
      ),
      mine && section("Yours", mine.draw()),
      section("Everyone's", everyone.draw()),
    );
  }

  setTitle("Replays");
  // A file can be opened and checked even while the server is unreachable.
  draw();
  await Promise.all([everyone.start(), mine?.start()]);
}
