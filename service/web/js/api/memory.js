// What this browser keeps: its players, their receipts and a few preferences.

const GAMES_WITH_RECEIPTS = 500;

// Where storage is blocked or full, values last as long as the page.
const unsaved = new Map();

export function recall(name, otherwise = null) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`roost.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`roost.${name}`, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** The players that have used this browser, the latest first. */
export const players = () => recall("players", []);

// A tab keeps its player, so switching in another one cannot take it from its seat.
let current = players().find(({ name }) => name === nameInTab()) ?? players()[0] ?? null;
nameInTab(current?.name);

function nameInTab(name) {
  try {
    if (name) sessionStorage.setItem("roost.name", name);
    return sessionStorage.getItem("roost.name");
  } catch {
    return null;
  }
}

export const me = () => current;

export function become({ name, token }) {
  current = { name, token };
  nameInTab(name);
  remember("players", [current, ...players().filter((other) => other.name !== name)]);
  dispatchEvent(new Event("playerchange"));
}

export function forget(token) {
  remember(
    "players",
    players().filter((player) => player.token !== token),
  );
  if (current?.token === token) current = null;
  dispatchEvent(new Event("playerchange"));
}

export const receiptsOf = (id) => recall("receipts", []).filter(({ game }) => game === id);

/** Two a game are enough: the first dates the commitment, and the newest vouches for the rest. */
export function keepReceipt(receipt) {
  const own = [...receiptsOf(receipt.game), receipt].sort((a, b) => a.seq - b.seq);
  const kept = own[0].seq === own.at(-1).seq ? [own[0]] : [own[0], own.at(-1)];
  const others = recall("receipts", []).filter(({ game }) => game !== receipt.game);
  remember("receipts", [...others, ...kept].slice(-2 * GAMES_WITH_RECEIPTS));
}
