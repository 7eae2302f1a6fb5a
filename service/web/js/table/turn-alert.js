// Telling a player that it is their move: by a sound, and in a hidden tab by a notification.

import { button } from "../ui/buttons.js";
import { playChime } from "./sound.js";

// Browsers have notifications only over https or on localhost.
const permission = () => (isSecureContext ? globalThis.Notification?.permission : undefined);

/** Returns a function to call with each state of the table, after `first`. */
export function createTurnAlert(first, signal) {
  let wasMyMove = first.legal.length > 0;
  let chimedIn = wasMyMove ? first.turn : null;
  let notification = null;

  const dismiss = () => notification?.close();
  document.addEventListener("visibilitychange", dismiss, { signal });
  signal.addEventListener("abort", dismiss);

  function notify(title) {
    try {
      notification = new Notification("Your move!", { body: title, tag: first.id });
      notification.onclick = () => focus();
    } catch {
      // Chrome on Android has them only for service workers. The sound is all that it gets.
    }
  }

  /** @param {Scene} scene */
  return ({ table, game }) => {
    const isMyMove = table.legal.length > 0;
    // A race can come back to a player many times in a round, and one who is looking knows that.
    const isNews = isMyMove && (chimedIn !== table.turn || (!wasMyMove && document.hidden));
    wasMyMove = isMyMove;
    if (!isMyMove) dismiss();
    if (!isNews) return;
    chimedIn = table.turn;
    playChime();
    if (document.hidden && permission() === "granted") notify(game.title);
  };
}

/** The button that asks for notifications, until the browser has had an answer. */
export const notifyButton = (redraw) =>
  permission() === "default" &&
  button("Notify me of my turn", () => Notification.requestPermission().then(() => redraw()), {
    symbol: "bell",
  });
