// The points at which a replay stops when it is played or stepped through.

import { loadedGame, loadGame } from "../games/registry.js";
import { GameHistory } from "../table/history.js";

/** Events that come from outside the game. All others follow from these automatically. */
const ACTIONS = new Set(["joined", "unseated", "moved", "left", "extended"]);

/**
 * The log's `history`, with its `tables` and commentary `lines`, and the seqs of its `steps`. A step is just before an
 * action, or where the game asks for one. A forged log is read up to the first unusable event.
 */
export async function replaySteps({ events }) {
  await loadGame(events[0]?.data?.game);
  const history = new GameHistory();
  for (const event of events) {
    try {
      history.add(event);
    } catch {
      break;
    }
  }
  const { tables, lines } = history;
  const game = loadedGame(tables[0]?.game);
  const isStep = ({ seq }) =>
    seq === tables.length || ACTIONS.has(events[seq].type) || game.isReplayStep?.(events[seq - 1]);
  return { history, tables, lines, steps: tables.filter(isStep).map(({ seq }) => seq) };
}
