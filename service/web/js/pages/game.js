// A live table, for players and spectators alike.

import { signInReminder } from "../account/backup.js";
import { watchAliases } from "../api/aliases.js";
import { myGames } from "../api/games.js";
import { get } from "../api/http.js";
import { loadModule } from "../api/modules.js";
import { poll } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { disputePanel } from "../disputes/panel.js";
import { createSigningNote } from "../evidence/signing-note.js";
import { loadedGame, loadGame } from "../games/registry.js";
import { requireKnownGame } from "../games/versions.js";
import { declinedTables } from "../lobby/declined.js";
import { sharedTable } from "../pass-and-play/tables.js";
import { currentPlayer } from "../storage/players.js";
import { noteTable } from "../storage/waiting-tables.js";
import { banner, tableHeading } from "../table/banner.js";
import { tableBoard } from "../table/board.js";
import { startClock } from "../table/clock.js";
import { createCoach } from "../table/coach.js";
import { createCommentary } from "../table/commentary.js";
import { gameOverButtons, isRematchOf, resign } from "../table/game-over.js";
import { LiveGame } from "../table/live-game.js";
import { liveLayout, showPlayArea } from "../table/live-layout.js";
import { createMoveControls } from "../table/move-controls.js";
import { createOpenHands } from "../table/open-hands.js";
import { rulesButton } from "../table/rules-dialog.js";
import { invitePanel, shareTable, sitActions } from "../table/seating.js";
import { isAgainstHouse, sceneOf } from "../table/snapshot.js";
import { muteButton, playCluck } from "../table/sound.js";
import { guardTaps } from "../table/tap-guard.js";
import { createTurnAlert, notifyButton } from "../table/turn-alert.js";
import { iconButton } from "../ui/buttons.js";
import { patch } from "../ui/dom.js";
import { setTitle } from "../ui/links.js";

const REMATCH_POLL_MS = 2000;

export default async function gamePage(root, { id, query, signal }) {
  await watchAliases(signal);
  const shared = sharedTable(id);
  if (shared) {
    const { sharedTablePage } = await loadModule(() => import("./shared-table.js"));
    return sharedTablePage(root, shared, signal);
  }
  const first = await get(gamePath(id), { invite: query.get("invite") });
  requireKnownGame(first);
  const invite = first.invite ?? query.get("invite");
  const [signingNote] = await Promise.all([createSigningNote(first), loadGame(first.game)]);
  if (signal.aborted) return;
  const clock = startClock(root, signal);
  const live = new LiveGame(first, { invite, signal, onChange: draw, onSnapshot: clock.syncWith });
  const isHouseGame = isAgainstHouse(first);
  const coach =
    isHouseGame && first.you !== null ? createCoach(live, { invite, redraw: draw }) : null;
  const moveControls = createMoveControls(live, onChoice, coach?.suggested);
  const alertOfTurn = createTurnAlert(first, signal);
  const openHands = createOpenHands(live, { invite, signal, redraw: draw });
  const commentary = createCommentary(draw);
  const disputes = disputePanel({ id, invite, signal }, () => live.history, draw);
  const declined = declinedTables(draw);
  const redraw = guardTaps(root);
  const isMember = first.you !== null || first.creator === currentPlayer()?.name;
  let rematch = null;
  let turnShown = null;

  function onChoice(choice) {
    draw();
    if (Object.keys(choice).length) showPlayArea(root);
  }

  async function findRematch() {
    const mine = await myGames();
    rematch = mine.find((game) => isRematchOf(live.table, game));
    await declined.check(mine);
    draw();
  }

  function draw(newLines) {
    if (!signal.aborted) redraw(live.table.turn, () => drawTable(newLines));
  }

  function drawTable(newLines = []) {
    const { table, folded, openViews } = openHands.moment() ?? live;
    coach?.update(loadedGame(table.game));
    const controls = table.you === null ? null : moveControls();
    const scene = sceneOf(table, folded, {
      controls,
      openViews,
      isLive: true,
      isVoided: first.voided,
      sitAction: sitActions(table, invite),
    });
    const canResign = controls && table.status === "running" && !table.left.includes(table.you);
    const hadHand = root.querySelector(".hand-controls");
    if (newLines.some((line) => line.playsCluck)) playCluck();
    alertOfTurn(scene);
    if (isMember) noteTable(table);
    setTitle(`${table.legal.length ? "Your move! " : ""}${scene.game.title}`);
    patch(
      root,
      tableHeading(
        scene,
        !controls && "Watching",
        rulesButton(scene.game),
        iconButton("Share", "share", () => shareTable(table, invite)),
        muteButton(draw),
        canResign && iconButton("Resign", "flag", () => resign(live)),
      ),
      liveLayout(
        id,
        [
          banner(
            scene,
            clock.draw(table.deadline),
            canResign && coach?.draw(scene),
            table.result &&
              gameOverButtons(table, invite, {
                rematch,
                onDeclined: findRematch,
                isGuided: coach?.isGuided,
              }),
          ),
          declined.draw(),
          tableBoard(scene),
          openHands.toggle(),
          table.status === "waiting" && invitePanel(table, invite),
          controls && table.result && signInReminder(() => draw()),
        ],
        [
          controls && !table.result && !isHouseGame && [notifyButton(draw), signingNote()],
          commentary(live.history.lines, folded?.seq >= first.seq ? folded.lineCount : 0),
          controls &&
            table.view &&
            disputes.draw(table.seq, table.result, {
              isFolded: isHouseGame,
              note: isHouseGame && !table.result && signingNote(),
            }),
        ],
      ),
    );
    // Scroll once for each turn in which the player moves, and again if news or advice comes later.
    const turn = table.legal.length
      ? `${table.turn} ${scene.news} ${root.querySelector(".advice")?.textContent}`
      : turnShown;
    if (hadHand && table.result) scrollTo(0, 0);
    else if (!hadHand || turn !== turnShown) showPlayArea(root);
    turnShown = turn;
  }

  clock.syncWith(first);
  draw();
  if (first.you !== null) disputes.load();
  await live.follow();
  if (
    live.table.you === null ||
    live.table.seats.filter(({ kind }) => kind === "player").length < 2
  )
    return;
  await poll(findRematch, REMATCH_POLL_MS, signal);
}
