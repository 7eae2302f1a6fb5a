// A game's event stream, read with fetch because EventSource cannot send a token or an invite.

import { failureReporter } from "./connection.js";
import { ApiError, unreachable } from "./errors.js";
import { request } from "./http.js";
import { sleep } from "./polling.js";
import { gamePath } from "./urls.js";

const IDLE_TIMEOUT_MS = 15_000;
const MAX_BACKOFF_MS = 4000;

/**
 * Pass each event to `onEvents`, once and in order, until the game ends. Reconnects when the stream
 * breaks or is idle for too long. `onConnection` is told whether the stream is connected. If the
 * log goes back, after a fail-over or a restore, `onRestart` is called and the events begin again.
 */
export async function followGame(id, { invite, signal, onEvents, onConnection, onRestart }) {
  let last = null;
  let failures = 0;
  const report = failureReporter();
  signal.addEventListener("abort", () => report(null));
  while (!signal.aborted) {
    let retryAfter = 0;
    const position = last ? `after=${last.seq}&hash=${last.hash}` : "after=0";
    try {
      for await (const events of readBatches(
        `${gamePath(id)}/stream?${position}`,
        invite,
        signal,
      )) {
        failures = 0;
        report(null);
        onConnection(true);
        if (!events.length) continue;
        last = events.at(-1);
        onEvents(events);
        if (events.at(-1).type === "finished") return;
      }
    } catch (error) {
      // A server that is older than `hash` finds it invalid. Starting again is always safe.
      if (last && ["stale", "invalid"].includes(error.code)) {
        last = null;
        onRestart();
        continue;
      }
      if (!(error instanceof ApiError && error.isTemporary)) throw error;
      retryAfter = error.retryAfter * 1000;
    }
    if (signal.aborted) return;
    report(unreachable());
    onConnection(false);
    const backoff = Math.min(250 * 2 ** failures++, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2);
    await sleep(Math.max(backoff, retryAfter), signal);
  }
}

async function* readBatches(path, invite, signal) {
  const connection = new AbortController();
  const disconnect = () => connection.abort();
  let idleTimer = setTimeout(disconnect, IDLE_TIMEOUT_MS);
  signal.addEventListener("abort", disconnect);
  // A stream whose network is gone falls silent, but a new one fails at once.
  addEventListener("offline", disconnect, { signal: connection.signal });
  try {
    const response = await request("GET", path, { invite, signal: connection.signal });
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let partialLine = "";
    for (;;) {
      const { value } = await reader.read().catch(() => ({}));
      if (!value) return;
      clearTimeout(idleTimer);
      idleTimer = setTimeout(disconnect, IDLE_TIMEOUT_MS);
      const lines = (partialLine + decoder.decode(value, { stream: true })).split("\n");
      partialLine = lines.pop();
      yield lines
        .filter((line) => line.startsWith("data:"))
        .map((line) => JSON.parse(line.slice(5)));
    }
  } finally {
    clearTimeout(idleTimer);
    signal.removeEventListener("abort", disconnect);
    disconnect();
  }
}
