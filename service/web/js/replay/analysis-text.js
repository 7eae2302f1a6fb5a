// An analysis in words, with the players' names. A point is a hundredth of a win.

import { countOf } from "../common/text.js";
import { loadedGame } from "../games/registry.js";
import { seatNames } from "../table/names.js";

const points = (chance) => countOf(Math.round(100 * Math.abs(chance)), "point");

/** The one sentence on a game: the server's `summary`, with a name for the seat. */
export function summaryOf(analysis, { seats, left }) {
  const { seat, luck, cost, rest, fortune } = analysis.seats[analysis.summary_seat];
  const leaving = left.includes(seat) ? "left the game, and " : "";
  const said = fortune === "even" ? "had ordinary luck" : `was ${fortune}`;
  const [cards, choices] = luck < 0 ? ["cost", "choices"] : ["gave", "choices cost them"];
  const others = `${rest < 0 ? "cost" : "gave"} them ${Math.round(100 * Math.abs(rest))}`;
  const restMattered = Math.abs(rest) > Math.max(Math.abs(luck), cost) && !leaving;
  return (
    `${seatNames(seats)[seat]} ${leaving}${said}: the cards ${cards} them ${points(luck)} ` +
    `of winning chance, and their ${choices} ${Math.round(100 * cost)}.` +
    (restMattered ? ` The others' moves and hidden cards ${others}.` : "")
  );
}

/**
 * The mistakes and the notable draws, in order, each as `{kind, seq, seat, size, title, lines}`.
 * A mistake has the seq of its position, where the hand that could have done better is still shown.
 */
export function momentsOf(analysis, { events, tables }) {
  const game = loadedGame(analysis.game);
  const names = seatNames(tables.at(-1).seats);
  const when = (seq) => game.progress(tables[seq - 1].turn, tables[0].options);

  function mistake({ seq, seat, by, best, cost }) {
    const say = (chosen) => {
      const whole = { ...game.moveDefaults?.[chosen.type], ...chosen };
      return `${names[seat]} ${game.narration.describeMove(whole, seat, names).action}.`;
    };
    const played = by === "timeout" ? "Played by the clock" : "Played";
    const lines = [`${played}: ${say(events[seq].data.move)}`, `Better: ${say(best)}`];
    const title = `${when(seq)}: a mistake by ${names[seat]} costs ${points(cost)}`;
    return { kind: "mistake", seq, seat, size: cost, title, lines };
  }

  function draw({ seq, luck }) {
    // Where several seats drew, tell of the one whose chance changed most.
    const sizes = luck.map(Math.abs);
    const seat = events[seq - 1].data.seat ?? sizes.indexOf(Math.max(...sizes));
    const [what, way] =
      luck[seat] < 0 ? ["an unlucky draw takes", "from"] : ["a lucky draw gives", "to"];
    const title = `${when(seq)}: ${what} ${points(luck[seat])} ${way} ${names[seat]}`;
    return { kind: "draw", seq, seat, size: sizes[seat], title, lines: [] };
  }

  return [
    ...analysis.decisions.filter((it) => it.mistake).map(mistake),
    ...analysis.draws.filter((it) => it.notable).map(draw),
  ].sort((a, b) => a.seq - b.seq);
}
