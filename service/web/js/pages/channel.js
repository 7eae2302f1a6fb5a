// A ladder's channel: its newest games one after another, hands open, beside the standings.

import { watchAliases } from "../api/aliases.js";
import { getAnalysis } from "../api/analysis.js";
import { get } from "../api/http.js";
import { poll } from "../api/polling.js";
import { ladderPath } from "../api/urls.js";
import { timeAgo } from "../common/text.js";
import { botName } from "../games/house-bots.js";
import { progressText, signed } from "../ladder/format.js";
import { createProgramme } from "../ladder/programme.js";
import { chancesChart, estimatePanel } from "../replay/chances-chart.js";
import { banner } from "../table/banner.js";
import { tableBoard } from "../table/board.js";
import { createCommentary } from "../table/commentary.js";
import { seatNames } from "../table/names.js";
import { sceneOf, snapshotFor } from "../table/snapshot.js";
import { button, iconButton, linkButton } from "../ui/buttons.js";
import { h, patch } from "../ui/dom.js";
import { emptyNote, pageHeading, section } from "../ui/layout.js";
import { ladderLink, replayLink, setTitle } from "../ui/links.js";

const STEP_MS = 1500;
const STEPS_ON_THE_RESULT = 3;
const STANDINGS_POLL_MS = 3000;
const ROWS = 10;

function standings(ladder, seats) {
  const row = ({ name, player, kind, elo, rank }) =>
    h(
      "li",
      { key: name, value: rank, class: { playing: seats.some((seat) => seat.name === player) } },
      h(
        "span",
        null,
        h("bdi", null, kind === "bot" ? botName(name) : name),
        h("b", null, elo === null ? "–" : signed(elo)),
      ),
    );
  return section(
    "Standings",
    h("small", null, `${progressText(ladder)}. Elo ratings:`),
    h("ol.short-standings", null, ladder.standings.slice(0, ROWS).map(row)),
    linkButton("The whole ladder", ladderLink(ladder.id)),
  );
}

/** The chances so far. The rest of the chart would give the ending away. */
const chancesSoFar = ({ chances }, { seats, seq }) =>
  estimatePanel(
    "Chances of winning",
    chancesChart(chances, seatNames(seats), { seq, through: seq }),
  );

export default async function channelPage(root, { id, signal }) {
  await watchAliases(signal);
  const path = ladderPath(id);
  const nextInProgramme = createProgramme(id);
  const commentary = createCommentary(draw);
  let ladder = await get(path);
  let game = null;
  let position = 0;
  let isPaused = false;

  async function nextGame() {
    game = await nextInProgramme();
    position = game ? game.steps.findIndex((seq) => game.tables[seq - 1].step) : 0;
    draw();
    if (game) addAnalysis(game);
  }

  /** The game plays meanwhile, and goes on without an analysis if none comes. */
  async function addAnalysis(shown) {
    shown.analysis = await getAnalysis(shown.summary.id, null, signal).catch(() => null);
    draw();
  }

  async function advance() {
    if (isPaused) return;
    if (!game || ++position >= game.steps.length + STEPS_ON_THE_RESULT) await nextGame();
    else draw();
  }

  async function refreshStandings() {
    ladder = await get(path);
    draw();
  }

  function togglePause() {
    isPaused = !isPaused;
    draw();
  }

  function draw() {
    if (signal.aborted) return;
    const folded = game?.tables[(game.steps[position] ?? game.steps.at(-1)) - 1];
    const scene =
      folded &&
      sceneOf(snapshotFor(folded, null), folded, {
        openViews: folded.seats.map(({ seat }) => snapshotFor(folded, seat).view),
        latest: game.lines[folded.lineCount - 1].text,
      });
    patch(
      root,
      pageHeading(
        h("bdi", null, ladder.name),
        scene
          ? `Played ${timeAgo(game.summary.created_at)} · ${scene.game.progress(folded.turn, folded.options)}`
          : "Channel",
        iconButton(isPaused ? "Play" : "Pause", isPaused ? "play" : "pause", togglePause),
        button("Next game", scene && nextGame, { whyOff: "No game has finished yet." }),
        scene && linkButton("Replay", replayLink(folded.id, { at: folded.seq })),
      ),
      h(
        "div.table-layout",
        null,
        h(
          "div.play-area",
          { key: folded?.id, "data-game": folded?.id },
          scene
            ? [
                banner(scene),
                tableBoard(scene),
                game.analysis && chancesSoFar(game.analysis, folded),
              ]
            : emptyNote("nest", "No game has finished yet. The first will be shown here."),
        ),
        h(
          "aside",
          null,
          standings(ladder, folded?.seats ?? []),
          scene && commentary(game.lines, folded.lineCount),
        ),
      ),
    );
  }

  setTitle(ladder.name);
  await nextGame();
  await Promise.all([
    poll(advance, STEP_MS, signal),
    poll(refreshStandings, STANDINGS_POLL_MS, signal),
  ]);
}
