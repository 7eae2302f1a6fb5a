// Stepping, playing and scrubbing through a replay.

import { iconButton, pressable } from "../ui/controls.js";
import { h } from "../ui/dom.js";

const STEP_MS = 1200;
const SPEEDS = [1, 2, 4];

/** `onMove` is given the seq that was shown before. */
export function transport({ stops, start, signal, onMove }) {
  const last = stops.at(-1) ?? 1;
  const within = (seq) => Math.min(Math.max(seq, 1), last);
  const next = () => stops.find((seq) => seq > player.seq) ?? last;
  const previous = () => stops.findLast((seq) => seq < player.seq) ?? 1;
  let speed = 1;
  let timer;

  function move(seq, keepPlaying) {
    const from = player.seq;
    player.seq = within(seq);
    player.isPlaying = keepPlaying;
    clearTimeout(timer);
    if (keepPlaying) timer = setTimeout(() => move(next(), player.seq < last), STEP_MS / speed);
    onMove(from);
  }

  const seek = (seq) => move(seq, false);
  const toggle = () =>
    player.isPlaying ? seek(player.seq) : move(player.seq < last ? next() : 1, true);
  const changeSpeed = () => {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    move(player.seq, player.isPlaying);
  };

  function draw(extra) {
    const unless = (isThere, target) => (isThere ? null : () => seek(target()));
    const isFirst = player.seq === 1;
    const isLast = player.seq === last;
    return h(
      "div.panel.transport",
      null,
      h(
        "div.keys",
        null,
        iconButton(
          "To the start",
          "first",
          unless(isFirst, () => 1),
        ),
        iconButton("Step back", "back", unless(isFirst, previous)),
        iconButton(
          player.isPlaying ? "Pause" : "Play",
          player.isPlaying ? "pause" : "play",
          toggle,
          { class: { primary: true } },
        ),
        iconButton("Step forward", "forward", unless(isLast, next)),
        iconButton(
          "To the end",
          "last",
          unless(isLast, () => last),
        ),
        pressable(".button.round", changeSpeed, { "aria-label": `Speed: ${speed}×` }, `${speed}×`),
      ),
      extra,
      h(
        "label.scrubber",
        null,
        h("input", {
          type: "range",
          min: 1,
          max: last,
          value: player.seq,
          "aria-label": "Event",
          oninput: (event) => seek(Number(event.target.value)),
        }),
        h("small", null, `${player.seq} / ${last}`),
      ),
    );
  }

  addEventListener(
    "keydown",
    (event) => {
      const target = { ArrowLeft: previous, ArrowRight: next }[event.key];
      const isTaken =
        event.altKey || event.metaKey || event.target.closest("input, select, textarea, dialog");
      if (target && !isTaken) seek(target());
    },
    { signal },
  );
  signal.addEventListener("abort", () => clearTimeout(timer));

  const player = { seq: within(start), isPlaying: false, seek, draw };
  return player;
}
