// Ignores a tap on a button that has only just appeared, moved or changed its meaning: the player
// was aiming at what was there before.

import { loadValue } from "../storage/local.js";

/** As long as a slow double click. */
const SETTLE_MS = 500;
const GUARDED = ".moves button, .banner .button";
/** A pressed button sinks by less than this. */
const MOVED_PX = 8;
/** A tap this near to the last one is taken for a repeat of it. */
const REPEAT_PX = 40;

/**
 * Guard the move buttons in `root`. Returns `redraw(situation, draw)`, through which every change to
 * them must go. When `situation` changes, such as the round, every button has a new meaning.
 */
export function guardTaps(root) {
  const settleMs = loadValue("settleMs", SETTLE_MS);
  const repeatMs = 4 * settleMs;
  const changedAt = new WeakMap();
  let lastSituation;
  let pressedAt = 0;
  let lastTap = null; // outside a cover

  const onPointerDown = () => {
    pressedAt = performance.now();
  };
  const repeatsLastTap = ({ x, y, timeStamp }) =>
    lastTap &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < REPEAT_PX &&
    timeStamp - lastTap.timeStamp < repeatMs;
  const onClick = (event) => {
    // A click from the keyboard has no pointer, and its `detail` is 0.
    const aimedAt = event.detail ? pressedAt : performance.now();
    const isTooSoon = aimedAt - changedAt.get(event.target.closest(GUARDED)) < settleMs;
    // In pass and play, the next player's cover may come down where a move's button was.
    const isOnCover = event.target.closest(".cover");
    const isRepeat = event.detail && isOnCover && repeatsLastTap(event);
    if (event.detail && !isOnCover) lastTap = event;
    if (!(isRepeat || isTooSoon)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener("pointerdown", onPointerDown, { capture: true });
  root.addEventListener("click", onClick, { capture: true });

  function survey() {
    const lookOf = (button) => {
      const { x, y } = button.getBoundingClientRect();
      return { x, y, meaning: `${button.getAttribute("aria-disabled")} ${button.textContent}` };
    };
    return new Map([...root.querySelectorAll(GUARDED)].map((button) => [button, lookOf(button)]));
  }

  return (situation, draw) => {
    const before = situation === lastSituation ? survey() : new Map();
    lastSituation = situation;
    draw();
    for (const [button, { x, y, meaning }] of survey()) {
      const old = before.get(button);
      if (old?.meaning === meaning && Math.hypot(x - old.x, y - old.y) < MOVED_PX) continue;
      changedAt.set(button, performance.now());
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
        button.animate({ opacity: [0.5, 1] }, settleMs);
    }
  };
}
