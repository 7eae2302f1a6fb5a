// The move clock. It follows the server's time, because the device's clock may be wrong.

import { icon } from "../ui/art.js";
import { h, patch } from "../ui/dom.js";

const URGENT_SECONDS = 10;

function formatTime(seconds) {
  const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");
  if (seconds >= 86400)
    return `${Math.floor(seconds / 86400)} d ${Math.floor(seconds / 3600) % 24} h`;
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${twoDigits((seconds / 60) % 60)}`;
  return `${Math.floor(seconds / 60)}:${twoDigits(seconds % 60)}`;
}

export function startClock(root, signal) {
  let serverOffsetMs = 0;
  let deadline = null;
  const clockElement = () => {
    const seconds = Math.max(
      Math.ceil((Date.parse(deadline) - Date.now() - serverOffsetMs) / 1000),
      0,
    );
    const classes = { urgent: seconds <= URGENT_SECONDS };
    return h(
      "span.clock",
      { role: "timer", "aria-label": "Time left", class: classes },
      icon("clock"),
      formatTime(seconds),
    );
  };
  const timer = setInterval(() => {
    const holder = root.querySelector(".clock-holder");
    if (holder) patch(holder, clockElement());
  }, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  return {
    syncWith(snapshot) {
      serverOffsetMs = Date.parse(snapshot.now) - Date.now();
    },
    draw(until) {
      deadline = until;
      return until && h("span.clock-holder", null, clockElement());
    },
  };
}
