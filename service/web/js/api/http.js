// Requests to the public API.

import { forget, keepReceipt, me } from "./memory.js";

const RETRY_FOR_MS = 60_000;
const LONGEST_PAUSE_MS = 2000;
const PATIENCE_MS = 30_000;

export class Refusal extends Error {
  constructor(code, detail, retryAfter = 0) {
    super(detail);
    this.code = code;
    this.retryAfter = retryAfter;
  }

  /** Whether the same request may well succeed later. */
  get isPassing() {
    return this.code === "unavailable" || this.code === "rate_limited";
  }
}

const unreachable = () =>
  new Refusal("unavailable", "the server cannot be reached; try again shortly");

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function pause(ms, signal) {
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

/** One try. It gives a successful response, or throws a Refusal. */
export async function send(method, path, options = {}) {
  const {
    body,
    invite,
    key,
    signal = AbortSignal.timeout(PATIENCE_MS),
    token = me()?.token,
  } = options;
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(invite && { "Roost-Invite": encodeURIComponent(invite) }),
    ...(key && { "Idempotency-Key": key }),
    ...(body && { "Content-Type": "application/json" }),
  };
  const response = await fetch(path, { method, headers, body, signal, cache: "no-store" }).catch(
    () => {
      throw unreachable();
    },
  );
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  if (!problem.code) {
    // Not Roost's own answer, but a proxy's.
    throw response.status >= 500
      ? unreachable()
      : new Refusal("invalid", `the server answered ${response.status}`);
  }
  if (problem.code === "unauthorized" && token && !options.token) {
    forget(token);
    if (method === "GET") return send(method, path, options);
    throw new Refusal(
      problem.code,
      "this server no longer knows your player; try again with a new name",
    );
  }
  throw new Refusal(problem.code, problem.detail, Number(response.headers.get("Retry-After")));
}

export async function call(method, path, options) {
  const response = await send(method, path, options);
  return response.json().catch(() => {
    throw unreachable();
  });
}

export const get = (path, options) => call("GET", path, options);

/** A player's POST. Its idempotency key makes it safe to repeat until the server is back. */
export async function post(path, body, options) {
  const request = { ...options, body: body && JSON.stringify(body), key: randomHex() };
  const giveUp = Date.now() + RETRY_FOR_MS;
  for (let ms = 250; ; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
    try {
      const answer = await call("POST", path, request);
      if (answer.receipt) keepReceipt(answer.receipt);
      return answer;
    } catch (error) {
      if (error.code !== "unavailable" || Date.now() > giveUp) throw error;
      await pause(ms);
    }
  }
}

/** Run `refresh` every `ms` while the page is in view. A refused round is left to the next. */
export async function poll(refresh, ms, signal) {
  for (await pause(ms, signal); !signal.aborted; await pause(ms, signal)) {
    try {
      if (!document.hidden) await refresh();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await pause(error.retryAfter * 1000, signal);
    }
  }
}
