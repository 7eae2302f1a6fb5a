// The replay screen: any moment of a finished game, as any seat saw it.

import { disputePanel } from "../disputes/panel.js";
import { sharedTable } from "../pass-and-play/tables.js";
import { currentPlayer } from "../storage/players.js";
import { receiptsOf } from "../storage/receipts.js";
import { recordOf } from "../storage/records.js";
import { banner, tableHeading } from "../table/banner.js";
import { tableBoard } from "../table/board.js";
import { createCommentary } from "../table/commentary.js";
import { seatNames, VOIDED } from "../table/names.js";
import { playerLinks } from "../table/player-links.js";
import { rulesButton } from "../table/rules-dialog.js";
import { isAgainstHouse, sceneOf, snapshotFor } from "../table/snapshot.js";
import { muteButton, playCluck } from "../table/sound.js";
import { button, iconButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { downloadFile } from "../ui/download.js";
import { select } from "../ui/fields.js";
import { emptyNote, section } from "../ui/layout.js";
import { replayLink, setTitle } from "../ui/links.js";
import { shareDialog } from "../ui/sharing.js";
import { replaceAddress } from "../ui/visits.js";
import { analysisPanel } from "./analysis.js";
import { auditReplay } from "./audit.js";
import { auditBadge } from "./badge.js";
import { createPlayback } from "./playback.js";
import { replaySteps } from "./replay-steps.js";
import { scoreChart, scoreSeries } from "./score-chart.js";

/** `hosted` is `{id, invite, isVoided}` for a game of this server, and null for a file that was opened. */
export async function showReplay(root, { replay, file, evidence = null, hosted, query, signal }) {
  const { history, tables, lines, steps } = await replaySteps(replay);
  if (signal.aborted) return;
  const receipts = receiptsOf(hosted?.id ?? replay.id);
  const seats = tables.at(-1)?.seats ?? [];
  const viewpoints = [
    ["open", "All cards open"],
    ["spectator", "A spectator's eyes"],
    ...seatNames(seats).map((name, seat) => [String(seat), `Eyes of ${name}`]),
  ];
  const hasSeat = (player) =>
    seats.some(({ kind, name }) => kind === "player" && name === player.name);
  const ours = (hosted && sharedTable(hosted.id)?.players) || [currentPlayer()];
  const players = ours.filter((player) => player?.token && hasSeat(player));
  const disputes =
    hosted &&
    players.length > 0 &&
    disputePanel({ ...hosted, signal, players }, () => history, draw, goTo);
  const isHouseGame = isAgainstHouse({ seats, ladder: replay.events[0]?.data?.ladder });
  const commentary = createCommentary(draw);
  const firstDeal = tables.find(({ step }) => step)?.seq ?? tables.length;
  const start = Number.parseInt(query.get("at"), 10) || firstDeal;
  const playback = createPlayback({ steps, start, signal, onMove });
  const analysis = analysisPanel({ replay, hosted, history, steps, playback, signal }, draw, goTo);
  let viewpoint = viewpoints.some(([value]) => value === query.get("eyes"))
    ? query.get("eyes")
    : "open";
  let findings = null;
  let scores = null;
  let addressTimer;

  const savedText = () => JSON.stringify([...receipts, ...recordOf(hosted.id)]);

  const momentLink = () =>
    replayLink(hosted.id, { at: playback.seq, eyes: viewpoint, invite: hosted.invite });

  function onMove(from) {
    const newLines =
      playback.isPlaying && tables.length
        ? lines.slice(tables[from - 1].lineCount, tables[playback.seq - 1].lineCount)
        : [];
    if (newLines.some((line) => line.playsCluck)) playCluck();
    draw();
    // Delay the URL update: browsers limit how often it may change, and the slider moves fast.
    clearTimeout(addressTimer);
    if (hosted)
      addressTimer = setTimeout(() => signal.aborted || replaceAddress(momentLink()), 200);
  }

  /** Show the table, or the analysis, just after an event. It may be far from what was pressed. */
  function goTo(seq, show) {
    playback.seek(seq);
    if (show === "analysis") showAnalysis();
    else root.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  }

  function showAnalysis() {
    const panel = root.querySelector(".analysis");
    panel?.scrollIntoView({ block: "start" });
    panel?.focus({ preventScroll: true });
  }

  async function loadAnalysis() {
    if (query.get("show") === "analysis") showAnalysis();
    await analysis.load();
    // The page has grown, so the panel may be able to rise further.
    if (document.activeElement.matches(".analysis")) showAnalysis();
  }

  function showRuling() {
    if (query.get("show") === "ruling")
      root.querySelector("[data-new-ruling]")?.scrollIntoView({ block: "center" });
  }

  function setViewpoint(chosen) {
    viewpoint = chosen;
    onMove(playback.seq);
  }

  function screen() {
    const folded = tables[playback.seq - 1];
    const openViews =
      viewpoint === "open" ? seats.map(({ seat }) => snapshotFor(folded, seat).view) : null;
    const viewer = /^\d$/.test(viewpoint) ? Number(viewpoint) : null;
    const scene = sceneOf(snapshotFor(folded, viewer), folded, {
      openViews,
      isVoided: hosted?.isVoided,
      latest: lines[folded.lineCount - 1].text,
    });
    scores ??= scoreSeries(tables);
    setTitle(`Replay of ${scene.game.title}`);
    return [
      tableHeading(
        scene,
        "Replay",
        rulesButton(scene.game),
        hosted &&
          iconButton("Link to this moment", "share", () =>
            shareDialog(
              "Link to this moment",
              `It opens this replay at event ${playback.seq}.`,
              momentLink(),
            ),
          ),
        hosted &&
          iconButton("Download", "download", () => downloadFile(`roost-${hosted.id}.json`, file)),
        muteButton(draw),
      ),
      hosted?.isVoided && h("p.notice", null, `${VOIDED}.`),
      h(
        "div.table-layout",
        null,
        h(
          "div.play-area",
          null,
          playback.draw(
            select(viewpoints, viewpoint, setViewpoint, { "aria-label": "Whose eyes" }),
          ),
          banner(scene),
          tableBoard(scene),
          analysis.draw(),
          scoreChart(scene.game, scores, tables.length, playback),
        ),
        h(
          "aside",
          null,
          auditBadge(findings, goTo),
          hosted && section("Players", h("p", null, playerLinks(seats))),
          commentary(lines, folded.lineCount, goTo),
          disputes &&
            disputes.draw(playback.seq, true, {
              isFolded: isHouseGame,
              extra:
                receipts.length > 0 &&
                button(
                  "Download my receipts",
                  () => downloadFile(`roost-${hosted.id}-receipts.json`, savedText()),
                  { symbol: "download" },
                ),
            }),
        ),
      ),
    ];
  }

  function draw() {
    if (signal.aborted) return;
    try {
      patch(root, screen());
    } catch (error) {
      // A forged file may hold anything, and its audit must still be shown.
      if (hosted) throw error;
      patch(
        root,
        h(
          "div.form",
          null,
          section(
            "Replay",
            emptyNote("fox", "This part of the file makes no sense as a game."),
            tables.length > 0 && playback.draw(),
          ),
          auditBadge(findings),
        ),
      );
    }
  }

  draw();
  await Promise.all([
    auditReplay({ replay, file, evidence, hosted }, receipts, (found) => {
      findings = found;
      draw();
    }),
    disputes && disputes.load().then(showRuling),
    loadAnalysis(),
  ]);
  showRuling(); // again, as the page has grown
}
