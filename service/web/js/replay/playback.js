// Stepping, playing and scrubbing through a replay.

import { baseButton, iconButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

const STEP_MS = 1200;
const SPEEDS = [1, 2, 4];

/**
 * The position in a replay, and its controls. After each change, `onMove` gets the previous seq.
 */
export function createPlayback({ steps, start, signal, onMove }) {
  const last = steps.at(-1) ?? 1;
  const clamp = (seq) => Math.min(Math.max(seq, 1), last);
  const next = () => steps.find((seq) => seq > playback.seq) ?? last;
  const previous = () => steps.findLast((seq) => seq < playback.seq) ?? 1;
  let speed = 1;
  let timer;

  function move(seq, keepPlaying) {
    const from = playback.seq;
    playback.seq = clamp(seq);
    playback.isPlaying = keepPlaying;
    clearTimeout(timer);
    if (keepPlaying) timer = setTimeout(() => move(next(), playback.seq < last), STEP_MS / speed);
    onMove(from);
  }

  const seek = (seq) => move(seq, false);
  const toggle = () =>
    playback.isPlaying ? seek(playback.seq) : move(playback.seq < last ? next() : 1, true);
  const changeSpeed = () => {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    move(playback.seq, playback.isPlaying);
  };

  function draw(extra) {
    const unless = (isThere, target) => (isThere ? null : () => seek(target()));
    const atStart = { whyOff: "This is the start of the game." };
    const atEnd = { whyOff: "This is the end of the game." };
    const isFirst = playback.seq === 1;
    const isLast = playback.seq === last;
    return h(
      "div.panel.playback",
      null,
      h(
        "div.playback-buttons",
        null,
        iconButton(
          "To the start",
          "first",
          unless(isFirst, () => 1),
          atStart,
        ),
        iconButton("Step back", "back", unless(isFirst, previous), atStart),
        iconButton(
          playback.isPlaying ? "Pause" : "Play",
          playback.isPlaying ? "pause" : "play",
          toggle,
          { class: { primary: true } },
        ),
        iconButton("Step forward", "forward", unless(isLast, next), atEnd),
        iconButton(
          "To the end",
          "last",
          unless(isLast, () => last),
          atEnd,
        ),
        baseButton(".button.round", changeSpeed, { "aria-label": `Speed: ${speed}×` }, `${speed}×`),
      ),
      extra,
      h(
        "label.seek-bar",
        null,
        h("input", {
          type: "range",
          min: 1,
          max: last,
          value: playback.seq,
          "aria-label": "Event",
          oninput: (event) => seek(Number(event.target.value)),
        }),
        h("small", null, `${playback.seq} / ${last}`),
      ),
    );
  }

  addEventListener(
    "keydown",
    (event) => {
      const target = { ArrowLeft: previous, ArrowRight: next }[event.key];
      const isForBrowser =
        event.altKey ||
        event.metaKey ||
        /** @type {Element} */ (event.target).closest("input, textarea, dialog");
      if (!target || isForBrowser) return;
      // On a menu, ↑ and ↓ still choose.
      event.preventDefault();
      seek(target());
    },
    { signal },
  );
  signal.addEventListener("abort", () => clearTimeout(timer));

  const playback = { seq: clamp(start), isPlaying: false, seek, draw };
  return playback;
}
