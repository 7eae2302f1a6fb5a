// A game whose players share one device. It holds one player's cards at most: those of whoever
// has lifted the cover. Nobody moves elsewhere and no clock runs, so it needs no stream.

import { get } from "../api/http.js";
import { retry } from "../api/polling.js";
import { gamePath } from "../api/urls.js";
import { joinTable, sendCommand } from "../evidence/signed-requests.js";
import { loadGame } from "../games/registry.js";
import { GameHistory } from "../table/history.js";
import { snapshotFor } from "../table/snapshot.js";

export class SharedGame {
  history = new GameHistory();
  isConnected = true;
  isSending = false;
  #uncovered = null; // the snapshot of the player who holds the device
  #shared;
  #options;

  /** `shared` comes from `sharedTable`. */
  constructor(shared, options) {
    this.#shared = shared;
    this.#options = options;
  }

  get folded() {
    return this.history.tables.at(-1);
  }

  get table() {
    return this.#uncovered ?? { ...snapshotFor(this.folded, null), legal: [] };
  }

  /** Load the game, and seat those who have not joined yet. */
  async start() {
    const { id, invite, players } = this.#shared;
    await this.#readEvents();
    if (this.folded.status !== "waiting") return;
    for (const player of players.filter(({ token }) => token))
      await joinTable(id, { invite, player });
    await this.#readEvents();
  }

  async uncover(seat) {
    const { id, invite, players } = this.#shared;
    const snapshot = await get(gamePath(id), { invite, token: players[seat].token });
    if (snapshot.hash !== this.history.events.at(-1).hash) await this.#readEvents();
    this.#show(snapshot);
  }

  cover() {
    this.#show(null);
  }

  async send(command) {
    const { invite, players } = this.#shared;
    const before = this.#uncovered;
    if (!before) return; // the cover came down while a dialog was open
    let after = null;
    this.isSending = true;
    this.#options.onChange();
    try {
      after = await sendCommand(before, command, invite, players[before.you]);
    } finally {
      // Also after a failure: the move may have been played, or the game played on in another tab.
      await this.#readEvents().finally(() => {
        this.isSending = false;
        this.#show(this.#uncovered && after);
      });
    }
  }

  /** A player's cards show only while it is their move. */
  #show(snapshot) {
    this.#uncovered = snapshot?.legal.length ? snapshot : null;
    this.#options.onChange();
  }

  /** Read what is new, as a spectator. If the log has gone back, read it from the start. */
  async #readEvents() {
    const last = this.history.events.at(-1);
    const events = await this.#eventsAfter(last ? last.seq - 1 : 0).catch((error) => {
      if (error.code !== "invalid") throw error;
      return [];
    });
    const follows = !last || events.shift()?.hash === last.hash;
    const added = follows ? events : await this.#eventsAfter(0);
    if (added[0]?.type === "created") await loadGame(added[0].data.game);
    if (!follows) this.history = new GameHistory();
    const lineCount = this.history.lines.length;
    for (const event of added) if (event.seq > this.history.events.length) this.history.add(event);
    if (last && follows) this.#options.onLines(this.history.lines.slice(lineCount));
  }

  async #eventsAfter(seq) {
    const { id, invite } = this.#shared;
    const page = await retry(
      () => get(`${gamePath(id)}/events?after=${seq}`, { invite, token: null }),
      (error) => error.isTemporary && !this.#options.signal.aborted,
    );
    return [...page.events, ...(page.next ? await this.#eventsAfter(page.next) : [])];
  }
}
