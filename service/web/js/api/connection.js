// Which requests are slow or failing. `ui/connection-notice.js` shows that to the user.

const SLOW_MS = 2000;

const failures = new Map();
let slowRequests = 0;

const announce = () => dispatchEvent(new Event("connectionchange"));

/** `error` is that of a request that will be sent again, if there is one. */
export const connectionState = () => ({
  error: [...failures.values()][0],
  isSlow: slowRequests > 0,
});

/** For a loop that repeats a request: a function to call with each error, and with null after. */
export function failureReporter() {
  const report = (error) => {
    if (error) failures.set(report, error);
    else if (!failures.delete(report)) return;
    announce();
  };
  return report;
}

/** Wait for a request, and count it as slow if that takes long. */
export async function watchSpeed(pending) {
  let isSlow = false;
  const timer = setTimeout(() => {
    isSlow = true;
    slowRequests += 1;
    announce();
  }, SLOW_MS);
  try {
    return await pending;
  } finally {
    clearTimeout(timer);
    if (isSlow) {
      slowRequests -= 1;
      announce();
    }
  }
}

/** End every wait between two tries. */
export const retryNow = () => dispatchEvent(new Event("retrynow"));

addEventListener("online", retryNow);
