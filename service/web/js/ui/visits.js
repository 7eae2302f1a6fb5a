// What the user had reached on each page of the browser's history, so that Back returns to it.

const RESTORE_FOR_MS = 10_000;

const visits = new Map();
let visit = null;
let slotsUsed = 0;

history.scrollRestoration = "manual";

/** Remember the page that is left, and find what is known of the one that the address names. */
export function beginVisit() {
  if (visit) visit.scrollY = scrollY;
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  const id = history.state.visit;
  if (!visits.has(id)) visits.set(id, { scrollY: 0, slots: [] });
  visit = visits.get(id);
  slotsUsed = 0;
}

/** `initial` on a first visit, and the same object after Back. Ask in the same order each time. */
export const remembered = (initial) => (visit.slots[slotsUsed++] ??= initial);

/** Scroll to where the user was, as `root` fills. It stops when they scroll by themselves. */
export function restoreScroll(root, signal) {
  const top = visit.scrollY;
  scrollTo(0, 0);
  if (!top) return;
  const observer = new ResizeObserver(() => scrollTo(0, top));
  const stop = () => observer.disconnect();
  observer.observe(root);
  setTimeout(stop, RESTORE_FOR_MS);
  signal.addEventListener("abort", stop);
  for (const gesture of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(gesture, stop, { signal, passive: true });
  }
}

/** Change the address without loading a page. */
export const replaceAddress = (fragment) => history.replaceState(history.state, "", fragment);
