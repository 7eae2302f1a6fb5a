// The state of a game in progress, built from its event stream. A seated player also fetches
// snapshots, because only the server says which moves are legal.

import { ApiError } from "../api/errors.js";
import { get } from "../api/http.js";
import { sleep } from "../api/polling.js";
import { followGame } from "../api/stream.js";
import { gamePath } from "../api/urls.js";
import { sendCommand } from "../evidence/signed-requests.js";
import { toast } from "../ui/toast.js";
import { GameHistory } from "./history.js";
import { snapshotFor } from "./snapshot.js";

const WENT_BACK = "the server lost the last moves, so the game goes on from before them";

export class LiveGame {
  history = new GameHistory();
  isConnected = true;
  isSending = false;
  #snapshot;
  #isFetching = false;
  #isInDoubt = false; // whether the log may have gone back since the snapshot was taken
  #options;

  /** `options.onChange` gets any new commentary lines, and `options.onSnapshot` each snapshot. */
  constructor(snapshot, options) {
    this.#snapshot = snapshot;
    this.#options = options;
  }

  /** @returns {Snapshot} */
  get table() {
    const folded = this.history.tables.at(-1);
    const isAhead = folded?.seq > this.#snapshot.seq;
    return isAhead && !this.#needsSnapshots
      ? { ...snapshotFor(folded, null), legal: [] }
      : this.#snapshot;
  }

  /** The history's table at the same seq as `table`, or its latest if it is behind. */
  get folded() {
    return this.history.tables[this.table.seq - 1] ?? this.history.tables.at(-1);
  }

  get #needsSnapshots() {
    return this.#snapshot.you !== null || this.#snapshot.status === "waiting";
  }

  follow() {
    const { invite, signal, onChange } = this.#options;
    const seqAtStart = this.#snapshot.seq;
    const onEvents = (events) => {
      const lineCount = this.history.lines.length;
      for (const event of events) this.history.add(event);
      onChange(this.history.lines.slice(lineCount).filter(({ seq }) => seq > seqAtStart));
      this.#catchUp();
    };
    const onConnection = (isConnected) => {
      if (isConnected === this.isConnected) return;
      this.isConnected = isConnected;
      onChange();
      if (isConnected) this.#checkSnapshot();
    };
    const onRestart = () => {
      this.history = new GameHistory();
      this.#checkSnapshot();
    };
    return followGame(this.#snapshot.id, { invite, signal, onEvents, onConnection, onRestart });
  }

  async send(command) {
    const { invite, onChange } = this.#options;
    this.isSending = true;
    onChange();
    try {
      this.#accept(await sendCommand(this.#snapshot, command, invite));
    } finally {
      this.isSending = false;
      onChange();
    }
  }

  #accept(snapshot) {
    this.#options.onSnapshot(snapshot);
    if (snapshot.seq >= this.#snapshot.seq) this.#snapshot = snapshot;
  }

  #checkSnapshot() {
    this.#isInDoubt = true;
    this.#catchUp();
  }

  async #catchUp() {
    const { invite, signal, onChange } = this.#options;
    if (this.#isFetching) return;
    this.#isFetching = true;
    const isBehind = () => this.#needsSnapshots && this.history.tables.length > this.#snapshot.seq;
    while (!signal.aborted && (this.#isInDoubt || isBehind())) {
      const [before, wasInDoubt] = [this.#snapshot, this.#isInDoubt];
      this.#isInDoubt = false;
      try {
        const fetched = await get(gamePath(before.id), { invite });
        // It was asked for after `before` had come, so it is the newer one even at a lower seq.
        if (this.#snapshot === before) this.#snapshot = fetched;
        if (this.#snapshot === fetched && fetched.seq < before.seq) toast(WENT_BACK);
        this.#accept(fetched);
        onChange();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.#isInDoubt ||= wasInDoubt;
        await sleep(Math.max(error.retryAfter, 1) * 1000, signal);
      }
    }
    this.#isFetching = false;
  }
}
