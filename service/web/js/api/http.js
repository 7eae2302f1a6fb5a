// Requests to the public API.

import { hex } from "../audit/bytes.js";
import { currentPlayer, forgetPlayer } from "../storage/players.js";
import { saveReceipt } from "../storage/receipts.js";
import { ApiError, unreachable } from "./errors.js";
import { sleep } from "./polling.js";

const RETRY_FOR_MS = 60_000;
const MAX_BACKOFF_MS = 2000;
const REQUEST_TIMEOUT_MS = 30_000;

export const randomHex = () => hex(crypto.getRandomValues(new Uint8Array(16)));

/** Send a request once. Returns a successful response, or throws an ApiError. */
export async function request(method, path, options = {}) {
  const {
    body,
    invite,
    key,
    signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    token = currentPlayer()?.token,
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
    // Roost's errors always have a code, so this one came from a proxy.
    throw response.status >= 500
      ? unreachable()
      : new ApiError("invalid", `the server answered ${response.status}`);
  }
  if (problem.code === "unauthorized" && token && !options.token) {
    forgetPlayer(token);
    if (method === "GET") return request(method, path, options);
    throw new ApiError(
      problem.code,
      "this server no longer knows your player; try again with a new name",
    );
  }
  throw new ApiError(problem.code, problem.detail, Number(response.headers.get("Retry-After")));
}

export async function requestJson(method, path, options) {
  const response = await request(method, path, options);
  return response.json().catch(() => {
    throw unreachable();
  });
}

export const get = (path, options) => requestJson("GET", path, options);

/**
 * POST as the current player, and retry while the server is unavailable. The idempotency key makes
 * sure that the command runs only once.
 */
export async function post(path, body, options) {
  const requestOptions = { ...options, body: body && JSON.stringify(body), key: randomHex() };
  const giveUpAt = Date.now() + RETRY_FOR_MS;
  for (let ms = 250; ; ms = Math.min(2 * ms, MAX_BACKOFF_MS)) {
    try {
      const answer = await requestJson("POST", path, requestOptions);
      if (answer.receipt) saveReceipt(answer.receipt);
      return answer;
    } catch (error) {
      if (error.code !== "unavailable" || Date.now() > giveUpAt) throw error;
      await sleep(ms);
    }
  }
}
