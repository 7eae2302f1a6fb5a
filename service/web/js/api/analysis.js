// Getting a finished game's analysis, for which the server may need a few seconds.

import { canonical } from "../common/canonical.js";
import { get } from "./http.js";
import { sleep } from "./polling.js";
import { gamePath } from "./urls.js";

const MOST_TRIES = 8;
const LONGEST_PAUSE_SECONDS = 10;

/** Resolves to a game's analysis. While it is not ready, this asks again, until `signal` aborts. */
export async function getAnalysis(id, invite, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await get(`${gamePath(id)}/analysis`, { invite, mayWait: true });
    } catch (error) {
      const isSoon = error.retryAfter > 0 && error.retryAfter <= LONGEST_PAUSE_SECONDS;
      if (!isSoon || tries === MOST_TRIES) throw error;
      await sleep(error.retryAfter * 1000, signal);
      if (signal.aborted) throw error;
    }
  }
}

/** Resolves to the analysis of a file's game, or to null if this server's log of it differs. */
export async function getAnalysisOfFile({ id, events }, signal) {
  const own = await get(`${gamePath(id)}/replay`);
  return canonical(own.events) === canonical(events) ? getAnalysis(id, null, signal) : null;
}
