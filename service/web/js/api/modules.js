// Loading a part of the app when it is first needed.

import { loadValue, saveValue } from "../storage/local.js";
import { watchSpeed } from "./connection.js";
import { unreachable } from "./errors.js";
import { urlOf } from "./urls.js";

const BETWEEN_RELOADS_MS = 10_000;

/**
 * Resolves to what `load` imports. A browser may remember that an import failed, and after an
 * upgrade new files may not fit the old. So if the server is there, the page is loaded again.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
export async function loadModule(load) {
  try {
    return await watchSpeed(load());
  } catch (error) {
    const health = await fetch(urlOf("/healthz"), { cache: "no-store" }).catch(() => null);
    if (health?.ok && Math.abs(Date.now() - loadValue("reloadedAt", 0)) > BETWEEN_RELOADS_MS) {
      console.warn(error);
      saveValue("reloadedAt", Date.now());
      location.reload();
    }
    throw unreachable();
  }
}
