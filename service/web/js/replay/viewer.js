// The replay screen: any moment of a finished game, through any seat's eyes.

import { me, receiptsOf } from "../api/memory.js";
import { sceneOf, sight } from "../table/chronicle.js";
import { showRules } from "../table/rulebook.js";
import { namesOf } from "../table/sentences.js";
import { cluck, muteButton } from "../table/sound.js";
import { banner, board, commentary, heading } from "../table/stage.js";
import { lineChart } from "../ui/chart.js";
import { button, emptyNote, iconButton, section, select } from "../ui/controls.js";
import { share } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { entitle, replayLink } from "../ui/links.js";
import { save } from "../ui/saving.js";
import { audit, badge } from "./badge.js";
import { disputeDesk } from "./disputes.js";
import { reelOf, scoresOf } from "./reel.js";
import { transport } from "./transport.js";

/** `hosted` is `{id, invite}` for a game of this server, and null for a file that was opened. */
export async function showReplay(root, { replay, file, hosted, query, signal }) {
  const { tables, lines, stops } = reelOf(replay);
  const receipts = receiptsOf(hosted?.id ?? replay.id);
  const seats = tables.at(-1)?.seats ?? [];
  const views = [
    ["open", "All cards open"],
    ["spectator", "A spectator's eyes"],
    ...namesOf(seats).map((name, seat) => [String(seat), `Eyes of ${name}`]),
  ];
  const hasSeat = seats.some(({ kind, name }) => kind === "player" && name === me()?.name);
  const desk = hosted && hasSeat && disputeDesk(hosted, lines, draw);
  const firstDeal = tables.find(({ step }) => step)?.seq ?? tables.length;
  const start = Number.parseInt(query.get("at"), 10) || firstDeal;
  const player = transport({ stops, start, signal, onMove });
  let eyes = views.some(([value]) => value === query.get("eyes")) ? query.get("eyes") : "open";
  let findings = null;
  let scores = null;
  let addressTimer;

  const moment = () => replayLink(hosted.id, { at: player.seq, eyes, invite: hosted.invite });

  function onMove(from) {
    const heard =
      player.isPlaying && tables.length
        ? lines.slice(tables[from - 1].told, tables[player.seq - 1].told)
        : [];
    if (heard.some((line) => line.isCluck)) cluck();
    draw();
    // Browsers ration changes of address, and scrubbing would use the ration up.
    clearTimeout(addressTimer);
    if (hosted)
      addressTimer = setTimeout(
        () => signal.aborted || history.replaceState(null, "", moment()),
        200,
      );
  }

  function look(chosen) {
    eyes = chosen;
    onMove(player.seq);
  }

  function screen() {
    const folded = tables[player.seq - 1];
    const secrets = eyes === "open" ? seats.map(({ seat }) => sight(folded, seat).view) : null;
    const viewer = /^\d$/.test(eyes) ? Number(eyes) : null;
    const scene = sceneOf(sight(folded, viewer), folded, {
      secrets,
      latest: lines[folded.told - 1].text,
    });
    const valueNow = ({ points }) => points.findLast(([seq]) => seq <= player.seq)[1];
    scores ??= scoresOf(tables);
    entitle(`Replay of ${scene.game.title}`);
    return [
      heading(
        scene,
        "Replay",
        iconButton("Rules", "book", () => showRules(scene.game)),
        hosted &&
          iconButton("Link to this moment", "share", () =>
            share("Link to this moment", `It opens this replay at event ${player.seq}.`, moment()),
          ),
        hosted && iconButton("Download", "download", () => save(`roost-${hosted.id}.json`, file)),
        muteButton(draw),
      ),
      h(
        "div.stage",
        null,
        h(
          "div.play",
          null,
          player.draw(select(views, eyes, look, { "aria-label": "Whose eyes" })),
          banner(scene),
          board(scene),
          section(
            `${scene.game.scoreName} over time`,
            lineChart({
              label: `${scene.game.scoreName} of each seat, event by event`,
              series: scores.map((series) => ({ ...series, value: valueNow(series) })),
              span: [1, tables.length],
              ends: ["start", "end"],
              stepped: true,
              cursor: player.seq,
              pick: player.seek,
            }),
          ),
        ),
        h(
          "aside",
          null,
          badge(findings, player.seek),
          commentary(lines, folded.told, player.seek),
          desk &&
            desk.draw(
              player,
              receipts.length > 0 &&
                button(
                  "Download my receipts",
                  () => save(`roost-${hosted.id}-receipts.json`, JSON.stringify(receipts)),
                  { symbol: "download" },
                ),
            ),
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
            tables.length > 0 && player.draw(),
          ),
          badge(findings),
        ),
      );
    }
  }

  draw();
  await Promise.all([
    audit(replay, file, receipts, (found) => {
      findings = found;
      draw();
    }),
    desk && desk.load(),
  ]);
}
