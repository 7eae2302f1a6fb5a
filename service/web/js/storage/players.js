// The players saved in this browser, and which of them this tab plays as.

import { loadValue, saveValue } from "./local.js";

/** The players that have used this browser, the latest first. */
export const savedPlayers = () => loadValue("players", []);

// Each tab has its own player, so that switching in one tab does not disturb a game in another.
let current = savedPlayers().find(({ name }) => name === nameInTab()) ?? savedPlayers()[0] ?? null;
nameInTab(current?.name);

/** The name of this tab's player. If `name` is given, it is stored first. */
function nameInTab(name) {
  try {
    if (name) sessionStorage.setItem("roost.name", name);
    return sessionStorage.getItem("roost.name");
  } catch {
    return null;
  }
}

export const currentPlayer = () => current;

export function switchPlayer({ name, token }) {
  current = { name, token };
  nameInTab(name);
  saveValue("players", [current, ...savedPlayers().filter((other) => other.name !== name)]);
  dispatchEvent(new Event("playerchange"));
}

export function forgetPlayer(token) {
  saveValue(
    "players",
    savedPlayers().filter((player) => player.token !== token),
  );
  if (current?.token === token) current = null;
  dispatchEvent(new Event("playerchange"));
}
