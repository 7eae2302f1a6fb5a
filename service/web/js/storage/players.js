// The players saved in this browser, and which of them this tab plays as.

import { loadValue, saveValue } from "./local.js";

/**
 * The players that have used this browser, the latest first. They are told apart by token: servers
 * that took turns at this address may each have given one for the same name.
 */
export const savedPlayers = () => loadValue("players", []);

const savedWith = (token) => savedPlayers().find((player) => player.token === token);
const allBut = (token) => savedPlayers().filter((player) => player.token !== token);

// Each tab has its own player, so that switching in one tab does not disturb a game in another.
// A new tab has the latest player, unless that one has signed out: the next may be someone else.
const usualPlayer = () => (loadValue("isSignedOut") ? null : savedPlayers()[0]);
let current = (tokenInTab() ? savedWith(tokenInTab()) : usualPlayer()) ?? null;
tokenInTab(current?.token);
let refused = null;

/** The token of this tab's player. If `token` is given, it is stored first. */
function tokenInTab(token) {
  try {
    if (token) sessionStorage.setItem("roost.token", token);
    return sessionStorage.getItem("roost.token");
  } catch {
    return null;
  }
}

function playAs(player) {
  current = player;
  tokenInTab(player?.token);
  dispatchEvent(new Event("playerchange"));
}

export const currentPlayer = () => current;

/** The player whom the server did not know, until this tab plays as someone again. */
export const refusedPlayer = () => refused && savedWith(refused.token);

export function switchPlayer({ name, token }) {
  saveValue("players", [{ ...savedWith(token), name, token }, ...allBut(token)]);
  saveValue("isSignedOut", false);
  refused = null;
  playAs({ name, token });
}

/**
 * Stop using a token that the server refused. It stays saved, and the next page load tries it
 * again: the server may only have been started with the wrong data.
 */
export function setAside(token) {
  if (current?.token !== token) return;
  refused = current;
  playAs(null);
}

export function forgetPlayer(token) {
  if ([current?.token, savedPlayers()[0]?.token].includes(token)) saveValue("isSignedOut", true);
  saveValue("players", allBut(token));
  if (current?.token === token) playAs(null);
}

/** Whether the user has a copy of the current player's token outside this browser. */
export const hasCopy = () => Boolean(savedWith(current?.token)?.hasCopy);

export function noteCopy() {
  const mark = (player) => (player.token === current.token ? { ...player, hasCopy: true } : player);
  saveValue("players", savedPlayers().map(mark));
}

// Another tab may have forgotten this tab's player.
addEventListener("storage", () => {
  if (!current || savedWith(current.token)) return;
  playAs(null);
  dispatchEvent(new Event("signedout"));
});
