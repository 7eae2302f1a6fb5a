// A live table, for players and spectators alike.

import { gamePath, myGames } from "../api/games.js";
import { get } from "../api/http.js";
import { poll } from "../api/polling.js";
import { requireKnownGame } from "../games/versions.js";
import { banner, tableHeading } from "../table/banner.js";
import { tableBoard } from "../table/board.js";
import { startClock } from "../table/clock.js";
import { commentary } from "../table/commentary.js";
import { gameOverButtons, resign } from "../table/game-over.js";
import { LiveGame } from "../table/live-game.js";
import { moveControls } from "../table/move-controls.js";
import { showRules } from "../table/rules-dialog.js";
import { invitePanel, shareTable, sitActions } from "../table/seating.js";
import { sceneOf } from "../table/snapshot.js";
import { muteButton, playCluck } from "../table/sound.js";
import { iconButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { setTitle } from "../ui/links.js";

const REMATCH_POLL_MS = 2000;

export async function gamePage(root, { id, query, signal }) {
  const first = await get(gamePath(id), { invite: query.get("invite") });
  requireKnownGame(first);
  const invite = first.invite ?? query.get("invite");
  const clock = startClock(root, signal);
  const live = new LiveGame(first, { invite, signal, onChange: draw, onSnapshot: clock.syncWith });
  let choice = {};
  let rematch = null;

  // On a small screen the hand and its moves may be out of view.
  const scrollToHand = () =>
    root.querySelector(".hand-controls")?.scrollIntoView({ block: "nearest" });

  function choose(next) {
    choice = next;
    draw();
    if (Object.keys(next).length) scrollToHand();
  }

  function draw(newLines = []) {
    if (signal.aborted) return;
    const { table, folded } = live;
    const controls = table.you === null ? null : moveControls(live, choice, choose);
    const scene = sceneOf(table, folded, {
      controls,
      isLive: true,
      sitAction: sitActions(table, invite),
    });
    const canResign = controls && table.status === "running" && !table.left.includes(table.you);
    const hadHand = root.querySelector(".hand-controls");
    if (newLines.some((line) => line.playsCluck)) playCluck();
    setTitle(`${table.legal.length ? "Your move! " : ""}${scene.game.title}`);
    patch(
      root,
      tableHeading(
        scene,
        !controls && "Watching",
        iconButton("Rules", "book", () => showRules(scene.game)),
        iconButton("Share", "share", () => shareTable(table, invite)),
        muteButton(draw),
        canResign && iconButton("Resign", "flag", () => resign(live)),
      ),
      h(
        "div.table-layout",
        null,
        h(
          "div.play-area",
          { tabindex: -1 },
          banner(
            scene,
            clock.draw(table.deadline),
            table.result && gameOverButtons(table, invite, rematch),
          ),
          tableBoard(scene),
          table.status === "waiting" && invitePanel(table, invite),
        ),
        h(
          "aside",
          null,
          commentary(live.history.lines, folded?.seq >= first.seq ? folded.lineCount : 0),
        ),
      ),
    );
    if (!hadHand) scrollToHand();
    else if (table.result) scrollTo(0, 0);
  }

  clock.syncWith(first);
  draw();
  await live.follow();
  if (
    live.table.you === null ||
    live.table.seats.filter(({ kind }) => kind === "player").length < 2
  )
    return;
  await poll(
    async () => {
      rematch = (await myGames()).find((game) => game.rematch_of === id);
      draw();
    },
    REMATCH_POLL_MS,
    signal,
  );
}
