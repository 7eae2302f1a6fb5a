// Finished games, and opening a replay file.

import { me } from "../api/memory.js";
import { readReplay } from "../audit/reading.js";
import { pagedGames } from "../lobby/game-list.js";
import { showReplay } from "../replay/viewer.js";
import { art } from "../ui/art.js";
import { attempt, pageHeading, section, toast } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { entitle, go } from "../ui/links.js";

// A file has no address, so it is held here while the page is #/file.
let opened = null;

async function open(file) {
  if (!file) return;
  opened = { replay: await readReplay(file), file };
  go("#/file");
}

export async function filePage(root, { query, signal }) {
  if (opened) await showReplay(root, { ...opened, hosted: null, query, signal });
  else location.replace("#/replays");
}

export async function replaysPage(root) {
  const everyone = pagedGames({ status: "finished" }, "No game has finished yet.", draw);
  const mine =
    me() &&
    pagedGames(
      { status: "finished", player: me().name },
      "You have finished no public game yet.",
      draw,
    );
  const onchange = attempt(({ target }) =>
    open(target.files[0]).finally(() => {
      target.value = "";
    }),
  );
  const ondrop = attempt((event) => open(event.dataTransfer.files[0]));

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
          "Choose one or drop it here. It is also sent to this server, which checks the moves.",
        ),
        h("input.unseen", { type: "file", onchange }),
      ),
      mine && section("Yours", mine.draw()),
      section("Everyone's", everyone.draw()),
    );
  }

  entitle("Replays");
  // A file can be opened and checked even while the server is away.
  await Promise.all([everyone.refresh(), mine?.refresh()]).catch((error) => toast(error.message));
  draw();
}
