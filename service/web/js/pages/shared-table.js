// A table whose players pass one device around, with a cover between their hands.

import { post } from "../api/http.js";
import { gamePath } from "../api/urls.js";
import { disputePanel } from "../disputes/panel.js";
import { SharedGame } from "../pass-and-play/shared-game.js";
import { saveSharedTable } from "../pass-and-play/tables.js";
import { banner, tableHeading } from "../table/banner.js";
import { tableBoard } from "../table/board.js";
import { createCommentary } from "../table/commentary.js";
import { resign } from "../table/game-over.js";
import { liveLayout, showPlayArea } from "../table/live-layout.js";
import { createMoveControls } from "../table/move-controls.js";
import { rulesButton } from "../table/rules-dialog.js";
import { sceneOf } from "../table/snapshot.js";
import { muteButton, playCluck } from "../table/sound.js";
import { guardTaps } from "../table/tap-guard.js";
import { henOf } from "../ui/art.js";
import { button, iconButton, linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { gameLink, navigate, replayLink, setTitle } from "../ui/links.js";

/** `shared` comes from `sharedTable`. */
export async function sharedTablePage(root, shared, signal) {
  const { id, invite, players } = shared;
  const onLines = (lines) => lines.some((line) => line.playsCluck) && playCluck();
  const game = new SharedGame(shared, { signal, onChange: draw, onLines });
  const moveControls = createMoveControls(game, draw);
  const commentary = createCommentary(draw);
  const redraw = guardTaps(root);
  const known = players.filter(({ token }) => token);
  const disputes = disputePanel({ id, invite, signal, players: known }, () => game.history, draw);

  let momentShown = null;

  async function playAgain() {
    const next = await post(`${gamePath(id)}/rematch`, undefined, { token: known[0].token });
    saveSharedTable(next, players);
    navigate(gameLink(next.id));
  }

  function uncover(seat) {
    moveControls().choose({}); // a card that was picked before the cover came down
    return game.uncover(seat);
  }

  function cover({ table, names }) {
    const [seat] = table.awaiting;
    const name = () => h("bdi", null, names[seat]);
    if (!players[seat].token) {
      const fix = " is signed out on this device, and must sign in again to go on.";
      return h("p.notice", null, h("span", null, name(), fix));
    }
    return h(
      "section.hand-controls.cover",
      { tabindex: -1, "aria-label": "Cover" },
      henOf(seat),
      h(
        "div",
        null,
        h("h2", null, "Pass it to ", name()),
        h("p", null, "Everyone else, look away!"),
      ),
      h(
        "div.moves",
        null,
        button(["I am ", name(), ": show my cards"], () => uncover(seat), {
          key: seat,
          variant: "primary",
        }),
      ),
    );
  }

  function drawTable() {
    const { table, folded } = game;
    const controls = table.you === null ? null : moveControls();
    const scene = sceneOf(table, folded, { controls, isLive: true });
    setTitle(scene.game.title);
    patch(
      root,
      tableHeading(
        scene,
        controls ? scene.names[table.you] : "Pass and play",
        controls && iconButton("Hide my cards", "eye", () => game.cover()),
        rulesButton(scene.game),
        muteButton(draw),
        controls && iconButton("Resign", "flag", () => resign(game)),
      ),
      liveLayout(
        id,
        [
          banner(
            scene,
            table.result &&
              h(
                "div.row",
                null,
                button("Rematch", playAgain, { variant: "primary" }),
                linkButton("Watch the replay", replayLink(id, { invite })),
              ),
          ),
          // Above the board, so that a second tap on a move's button cannot lift it.
          !controls && table.status === "running" && cover(scene),
          tableBoard(scene),
        ],
        [
          commentary(game.history.lines, folded.lineCount),
          table.view && disputes.draw(table.seq, table.result, { isFolded: true }),
        ],
      ),
    );
    const moment = `${table.seq}/${table.you}/${JSON.stringify(controls?.choice)}`;
    if (moment !== momentShown) {
      if (!controls) scrollTo(0, 0);
      else showPlayArea(root);
    }
    momentShown = moment;
  }

  function draw() {
    if (!signal.aborted) redraw(`${game.table.step}/${game.table.you}`, drawTable);
  }

  await game.start();
  document.addEventListener("visibilitychange", () => game.cover(), { signal });
  draw();
  await disputes.load();
}
