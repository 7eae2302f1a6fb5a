// The move clock. It counts in the server's time, since a tablet's own may be minutes out.

import { icon } from "../ui/art.js";
import { h, patch } from "../ui/dom.js";

const URGENT_SECONDS = 10;

function spell(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  if (seconds >= 86400)
    return `${Math.floor(seconds / 86400)} d ${Math.floor(seconds / 3600) % 24} h`;
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${two((seconds / 60) % 60)}`;
  return `${Math.floor(seconds / 60)}:${two(seconds % 60)}`;
}

export function startClock(root, signal) {
  let ahead = 0;
  let deadline = null;
  const face = () => {
    const seconds = Math.max(Math.ceil((Date.parse(deadline) - Date.now() - ahead) / 1000), 0);
    const looks = { urgent: seconds <= URGENT_SECONDS };
    return h(
      "span.clock",
      { role: "timer", "aria-label": "Time left", class: looks },
      icon("clock"),
      spell(seconds),
    );
  };
  const timer = setInterval(() => {
    const holder = root.querySelector(".clock-holder");
    if (holder) patch(holder, face());
  }, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  return {
    setBy(snapshot) {
      ahead = Date.parse(snapshot.now) - Date.now();
    },
    draw(until) {
      deadline = until;
      return until && h("span.clock-holder", null, face());
    },
  };
}
