// Requests to the public API.

import { hex } from "../common/bytes.js";
import { pageSignal } from "../common/page.js";
import { currentPlayer, setAside } from "../storage/players.js";
import { saveReceipt } from "../storage/receipts.js";
import { watchSpeed } from "./connection.js";
import { ApiError, unreachable } from "./errors.js";
import { retry } from "./polling.js";
import { urlOf } from "./urls.js";
import { plainMessage } from "./wording.js";

const RETRY_FOR_MS = 60_000;
const REQUEST_TIMEOUT_MS = 30_000;

const throwUnreachable = () => {
  throw unreachable();
};

export const randomHex = () => hex(crypto.getRandomValues(new Uint8Array(16)));

/**
 * Send a request once. Returns a successful response, or throws an ApiError. With `mayWait`, a late
 * answer does not mean that the server is slow.
 */
export async function request(method, path, options = {}) {
  const {
    body,
    cache = "no-store",
    invite,
    keepalive,
    key,
    mayWait,
    signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    token = currentPlayer()?.token,
  } = options;
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(invite && { "Roost-Invite": encodeURIComponent(invite) }),
    ...(key && { "Idempotency-Key": key }),
    ...(typeof body === "string" && { "Content-Type": "application/json" }),
  };
  const pending = fetch(urlOf(path), { method, headers, body, signal, cache, keepalive });
  const response = await (mayWait ? pending : watchSpeed(pending)).catch(throwUnreachable);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  if (!problem.code) {
    // Roost's errors always have a code, so this one came from a proxy.
    throw response.status >= 500
      ? unreachable()
      : new ApiError("invalid", `the server answered ${response.status}`);
  }
  if (problem.code === "unauthorized" && token && !options.token) {
    setAside(token);
    if (method === "GET") return request(method, path, options);
    const isBanned = problem.field === "player";
    const unknown = "this server does not know your player; choose a name again";
    throw new ApiError(problem.code, isBanned ? problem.detail : unknown);
  }
  const retryAfter = Number(response.headers.get("Retry-After"));
  const error = new ApiError(problem.code, plainMessage(problem), retryAfter, problem.field);
  // A move that came too late is refused with a signed note of when it arrived.
  throw Object.assign(error, { note: problem.note });
}

export async function requestJson(method, path, options) {
  return watchSpeed((await request(method, path, options)).json()).catch(throwUnreachable);
}

export async function getBlob(path, options) {
  return watchSpeed((await request("GET", path, options)).blob()).catch(throwUnreachable);
}

export const get = (path, options) => requestJson("GET", path, options);

/**
 * POST as the current player, and retry while the server is unavailable. The idempotency key makes
 * sure that the command runs only once. When the user leaves the page, this stops with an
 * AbortError, so that nothing happens behind their back. An answer that comes too late
 * is given to `options.undo`. With `options.outlivesPage`, it goes on instead.
 */
export const post = (path, body, options) => postWithKey(path, body, randomHex(), options);

/** The same, with a key that the caller keeps. */
export async function postWithKey(path, body, key, options) {
  const requestOptions = { ...options, body: body && JSON.stringify(body), key };
  const giveUpAt = Date.now() + RETRY_FOR_MS;
  const page = options?.outlivesPage ? null : pageSignal();
  const answer = await retry(
    () => {
      page?.throwIfAborted();
      return requestJson("POST", path, requestOptions);
    },
    (error) => error.code === "unavailable" && Date.now() < giveUpAt,
    page,
  );
  if (answer.receipt) saveReceipt(answer.receipt);
  if (page?.aborted) options?.undo?.(answer);
  page?.throwIfAborted();
  return answer;
}
