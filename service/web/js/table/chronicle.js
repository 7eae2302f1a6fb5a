// A log folded into the table after each of its events, with the commentary so far.

import { GAMES } from "../games/index.js";
import { change } from "../games/lists.js";
import { namesOf, tellEvent } from "./sentences.js";

export class Chronicle {
  /** `tables[seq - 1]` is the table just after event `seq`. */
  tables = [];
  lines = [];

  add(event) {
    const before = this.tables.at(-1);
    const seq = this.tables.length + 1;
    const table = { ...(before ? evolve(before, event) : begin(event)), seq, at: event.at };
    const line = tellEvent(event, table, before);
    if (line) this.lines.push({ ...line, seq });
    this.tables.push({ ...table, ...echoes(table, line, seq), told: this.lines.length });
  }
}

function begin({ data }) {
  const { id, game, creator, options, seats: places } = data;
  if (!(places.length <= GAMES.get(game).mostSeats)) throw new RangeError("too many seats");
  return {
    id,
    game,
    creator,
    options,
    places,
    seats: places.map(({ kind, name }, seat) => ({ seat, name, kind })),
    status: "waiting",
    state: null,
    step: 0,
    turn: 0,
    awaiting: [],
    deadline: null,
    left: [],
    result: null,
    bubbles: places.map(() => null),
    news: null,
  };
}

function evolve(table, event) {
  const { type, data } = event;
  const { fold } = GAMES.get(table.game);
  const seated = ({ kind, name }) =>
    change(table.seats, data.seat, ({ seat }) => ({ seat, name, kind }));
  switch (type) {
    case "joined":
      return { ...table, seats: seated({ kind: "player", name: data.name }) };
    case "unseated":
      return { ...table, seats: seated(table.places[data.seat]) };
    case "started":
      return { ...table, status: "running", turn: 1, state: fold.setup(table.seats.length) };
    case "awaited":
      return {
        ...table,
        step: data.step,
        turn: data.turn,
        awaiting: [...data.seats],
        deadline: data.deadline,
      };
    case "moved": {
      const awaiting =
        data.move.type === "pass" ? table.awaiting.filter((seat) => seat !== data.seat) : [];
      return { ...table, awaiting, state: fold.evolve(table.state, event) };
    }
    case "extended":
      return { ...table, deadline: data.deadline };
    case "left":
      return { ...table, left: [...table.left, ...data.seats].sort() };
    case "finished": {
      const result = { winners: [...data.winners], ranks: [...data.ranks], reason: data.reason };
      return { ...table, status: "finished", awaiting: [], result };
    }
    default:
      return { ...table, turn: data.round ?? table.turn, state: fold.evolve(table.state, event) };
  }
}

/** What lingers of a line: speech bubbles, and news that the next deal would hide at once. */
function echoes(table, line, seq) {
  if (!line) return {};
  const bubbles = table.bubbles.map((old, seat) => {
    const text = line.bubbles?.[seat];
    return text ? { text, seq } : old;
  });
  if (line.isNews) return { bubbles, news: { text: line.text, turn: table.turn } };
  return { bubbles };
}

/** A folded table in the shape of the API's snapshot, as `viewer` (a seat, or null) sees it. */
export function sight(table, viewer) {
  const { id, game, creator, options, status, seats, seq, step, turn, awaiting, left, result } =
    table;
  const isTimed = awaiting.some((seat) => seats[seat].kind === "player");
  return {
    id,
    game,
    creator,
    options,
    status,
    seats,
    seq,
    step,
    turn,
    awaiting,
    left,
    result,
    you: viewer,
    deadline: isTimed ? table.deadline : null,
    view: table.state && GAMES.get(game).fold.view(table.state, viewer),
  };
}

/** All that a renderer needs: a snapshot, and the echoes of the folded table beside it. */
export function sceneOf(snapshot, folded, more) {
  const { text, turn } = folded?.news ?? {};
  return {
    game: GAMES.get(snapshot.game),
    table: snapshot,
    names: namesOf(snapshot.seats),
    bubbles: folded?.bubbles ?? [],
    news: { 0: text, 1: `Last round: ${text}` }[snapshot.turn - turn],
    ...more,
  };
}
