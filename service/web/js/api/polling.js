// Waiting, and repeating a request at intervals.

import { ApiError } from "./errors.js";

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", done);
  });
}

/** Run `refresh` every `ms` while the tab is visible. After an API error, try again next time. */
export async function poll(refresh, ms, signal) {
  for (await sleep(ms, signal); !signal.aborted; await sleep(ms, signal)) {
    try {
      if (!document.hidden) await refresh();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      await sleep(error.retryAfter * 1000, signal);
    }
  }
}
