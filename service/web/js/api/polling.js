// Waiting, and repeating a request. The connection notice shows while a repeated request fails.

import { failureReporter } from "./connection.js";
import { ApiError } from "./errors.js";

const MAX_BACKOFF_MS = 2000;

/** Resolves after `ms`, or as soon as `signal` aborts or the user asks to try again. */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      removeEventListener("retrynow", done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", done);
    addEventListener("retrynow", done);
  });
}

/** Run `refresh` every `ms` while the tab is visible. After an API error, try again next time. */
export async function poll(refresh, ms, signal) {
  const report = failureReporter();
  for (await sleep(ms, signal); !signal.aborted; await sleep(ms, signal)) {
    try {
      if (!document.hidden) await refresh();
      report(null);
    } catch (error) {
      if (signal.aborted) break;
      if (!(error instanceof ApiError)) throw error;
      report(error);
      if (error.retryAfter) await sleep(error.retryAfter * 1000, signal);
    }
  }
  report(null);
}

/** Return what `send` gives. While it fails and `shouldRetry(error)` holds, call it again. */
export async function retry(send, shouldRetry, signal) {
  const report = failureReporter();
  try {
    for (let ms = 250; ; ms = Math.min(2 * ms, MAX_BACKOFF_MS)) {
      try {
        return await send();
      } catch (error) {
        if (!shouldRetry(error)) throw error;
        report(error);
        await sleep(ms, signal);
      }
    }
  } finally {
    report(null);
  }
}
