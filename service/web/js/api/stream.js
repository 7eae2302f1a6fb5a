// A game's event stream, read with fetch because EventSource cannot send a token or an invite.

import { gamePath } from "./games.js";
import { pause, Refusal, send } from "./http.js";

const SILENCE_MS = 15_000;
const LONGEST_PAUSE_MS = 4000;

/**
 * Give `onEvents` each event once and in order, to the game's last, resuming whenever the stream
 * breaks or falls silent. `onLink` is told whether the server is in reach.
 */
export async function follow(id, { invite, signal, onEvents, onLink }) {
  let after = 0;
  let failures = 0;
  while (!signal.aborted) {
    let retryAfter = 0;
    try {
      for await (const events of batches(`${gamePath(id)}/stream?after=${after}`, invite, signal)) {
        failures = 0;
        onLink(true);
        if (!events.length) continue;
        after = events.at(-1).seq;
        onEvents(events);
        if (events.at(-1).type === "finished") return;
      }
    } catch (error) {
      if (!(error instanceof Refusal && error.isPassing)) throw error;
      retryAfter = error.retryAfter * 1000;
    }
    if (signal.aborted) return;
    onLink(false);
    const backOff = Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
    await pause(Math.max(backOff, retryAfter), signal);
  }
}

async function* batches(path, invite, signal) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  let watchdog = setTimeout(hangUp, SILENCE_MS);
  signal.addEventListener("abort", hangUp);
  try {
    const response = await send("GET", path, { invite, signal: connection.signal });
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let unfinished = "";
    for (;;) {
      const { value } = await reader.read().catch(() => ({}));
      if (!value) return;
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
      const lines = (unfinished + decoder.decode(value, { stream: true })).split("\n");
      unfinished = lines.pop();
      yield lines
        .filter((line) => line.startsWith("data:"))
        .map((line) => JSON.parse(line.slice(5)));
    }
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", hangUp);
    hangUp();
  }
}
