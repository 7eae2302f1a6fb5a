// A game's history: the table after each event, and the commentary.

import { updateAt } from "../common/arrays.js";
import { GAMES, loadedGame } from "../games/registry.js";
import { requireKnownGame } from "../games/versions.js";
import { describeEvent } from "./narration.js";

export class GameHistory {
  /** `tables[seq - 1]` is the table just after event `seq`. */
  tables = [];
  events = [];
  lines = [];

  add(event) {
    const before = this.tables.at(-1);
    const seq = this.tables.length + 1;
    const table = { ...(before ? evolve(before, event) : begin(event)), seq, at: event.at };
    const line = describeEvent(event, table, before);
    this.events.push(event);
    if (line) this.lines.push({ ...line, seq });
    this.tables.push({
      ...table,
      ...bubblesAndNews(table, line, seq),
      lineCount: this.lines.length,
    });
  }
}

function begin({ data }) {
  requireKnownGame(data);
  const { id, game, creator, options, seats: initialSeats } = data;
  if (!(initialSeats.length <= GAMES.get(game).maxSeats)) throw new RangeError("too many seats");
  return {
    id,
    game,
    creator,
    options,
    initialSeats,
    seats: initialSeats.map(({ kind, name }, seat) => ({ seat, name, kind })),
    status: "waiting",
    state: null,
    step: 0,
    turn: 0,
    awaiting: [],
    deadline: null,
    left: [],
    // By seat: its timeouts in a row, why it left, and its last move.
    timeouts: initialSeats.map(() => 0),
    leftBecause: initialSeats.map(() => null),
    lastMoves: initialSeats.map(() => null),
    result: null,
    bubbles: initialSeats.map(() => null),
    news: null,
  };
}

function evolve(table, event) {
  const { type, data } = event;
  const { state: gameState } = loadedGame(table.game);
  const seated = ({ kind, name }) =>
    updateAt(table.seats, data.seat, ({ seat }) => ({ seat, name, kind }));
  switch (type) {
    case "joined":
      return { ...table, seats: seated({ kind: "player", name: data.name }) };
    case "unseated":
      return { ...table, seats: seated(table.initialSeats[data.seat]) };
    case "started":
      return { ...table, status: "running", turn: 1, state: gameState.setup(table.seats.length) };
    case "awaited":
      return {
        ...table,
        step: data.step,
        turn: data.turn,
        awaiting: [...data.seats],
        deadline: data.deadline,
      };
    case "moved": {
      const awaiting = gameState.keepsWaitOpen?.(data.move)
        ? table.awaiting.filter((seat) => seat !== data.seat)
        : [];
      const timeouts = updateAt(table.timeouts, data.seat, (n) =>
        data.by === "timeout" ? n + 1 : 0,
      );
      const lastMoves = updateAt(table.lastMoves, data.seat, () => ({ ...data, seq: event.seq }));
      const state = gameState.evolve(table.state, event);
      return { ...table, awaiting, timeouts, lastMoves, state };
    }
    case "extended":
      return { ...table, deadline: data.deadline };
    case "left":
      return {
        ...table,
        left: [...table.left, ...data.seats].sort(),
        leftBecause: table.leftBecause.map((old, seat) =>
          data.seats.includes(seat) ? data.reason : old,
        ),
      };
    case "finished": {
      const result = { winners: [...data.winners], ranks: [...data.ranks], reason: data.reason };
      return { ...table, status: "finished", awaiting: [], result };
    }
    default:
      return {
        ...table,
        turn: gameState.turnStartedBy?.(event) ?? table.turn,
        state: gameState.evolve(table.state, event),
      };
  }
}

/** The parts of a line that stay on the board after later events: speech bubbles, and news. */
function bubblesAndNews(table, line, seq) {
  if (!line) return {};
  const bubbles = table.bubbles.map((old, seat) => {
    const text = line.bubbles?.[seat];
    return text ? { text, seq } : old;
  });
  if (line.isNews) return { bubbles, news: { text: line.text, turn: table.turn } };
  return { bubbles };
}
