// The lifetime of the page that is shown. Its streams, timers, polls and retries end with it.

let controller = new AbortController();

/** The signal that aborts when the user leaves the page that is shown now. */
export const pageSignal = () => controller.signal;

/** End the page that is shown, and return the next one's signal. */
export function beginPage() {
  controller.abort();
  controller = new AbortController();
  return controller.signal;
}
