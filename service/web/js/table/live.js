// A game as it happens. Its stream is folded for everyone; a seated player also gets snapshots,
// because only the server says which moves are legal.

import { gamePath } from "../api/games.js";
import { get, pause, post, Refusal } from "../api/http.js";
import { follow } from "../api/stream.js";
import { Chronicle, sight } from "./chronicle.js";

const OVERTAKEN = new Set(["stale", "not_your_turn"]);

export class LiveGame {
  chronicle = new Chronicle();
  isLinked = true;
  isSending = false;
  #snapshot;
  #isFetching = false;
  #options;

  /** Of `options`, `onChange` is given any lines that are news, and `onSnapshot` each snapshot. */
  constructor(snapshot, options) {
    this.#snapshot = snapshot;
    this.#options = options;
  }

  get table() {
    const folded = this.chronicle.tables.at(-1);
    const isAhead = folded?.seq > this.#snapshot.seq;
    return isAhead && !this.#needsSnapshots
      ? { ...sight(folded, null), legal: [] }
      : this.#snapshot;
  }

  /** The folded table that goes with `table`, or the nearest before it. */
  get folded() {
    return this.chronicle.tables[this.table.seq - 1] ?? this.chronicle.tables.at(-1);
  }

  get #needsSnapshots() {
    return this.#snapshot.you !== null || this.#snapshot.status === "waiting";
  }

  follow() {
    const { invite, signal, onChange } = this.#options;
    const past = this.#snapshot.seq;
    const onEvents = (events) => {
      const told = this.chronicle.lines.length;
      for (const event of events) this.chronicle.add(event);
      onChange(this.chronicle.lines.slice(told).filter(({ seq }) => seq > past));
      this.#catchUp();
    };
    const onLink = (isLinked) => {
      if (isLinked === this.isLinked) return;
      this.isLinked = isLinked;
      onChange();
    };
    return follow(this.#snapshot.id, { invite, signal, onEvents, onLink });
  }

  async send(command) {
    const { invite, onChange } = this.#options;
    this.isSending = true;
    onChange();
    try {
      this.#accept(await post(`${gamePath(this.#snapshot.id)}/commands`, command, { invite }));
    } catch (error) {
      throw OVERTAKEN.has(error.code)
        ? new Error("the table changed first; have another look")
        : error;
    } finally {
      this.isSending = false;
      onChange();
    }
  }

  #accept(snapshot) {
    this.#options.onSnapshot(snapshot);
    if (snapshot.seq >= this.#snapshot.seq) this.#snapshot = snapshot;
  }

  async #catchUp() {
    const { invite, signal, onChange } = this.#options;
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (
      !signal.aborted &&
      this.#needsSnapshots &&
      this.chronicle.tables.length > this.#snapshot.seq
    ) {
      try {
        this.#accept(await get(gamePath(this.#snapshot.id), { invite }));
        onChange();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        await pause(Math.max(error.retryAfter, 1) * 1000, signal);
      }
    }
    this.#isFetching = false;
  }
}
