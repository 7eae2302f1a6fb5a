// What a game's hand controls use to choose and send a move: `Controls` in types.d.ts.

import { moveButton } from "../board/cards.js";
import { matchingMoves } from "../board/moves.js";

const NOTICE_MS = 4000;
const STALE_MOVE_CODES = new Set(["stale", "not_your_turn"]);

/**
 * Returns a function that gives the controls for `live` as it is now. `onChoice` is called with the
 * choice whenever the controls must be drawn again. `suggested()` gives the hint's move, if any.
 * @returns {() => Controls}
 */
export function createMoveControls(live, onChoice, suggested = () => null) {
  let choice = {};
  let chosenIn = null;
  let offered = { list: null };
  let notice = null;

  /** A choice ends with its turn, and when the clock moves for the player. */
  function occasion() {
    const { turn, you } = live.table;
    const last = live.folded?.lastMoves[you];
    return `${turn}/${you}/${last?.by === "timeout" ? last.seq : ""}`;
  }

  function choose(next) {
    choice = next;
    offered = { list: null };
    onChoice(next);
  }

  function showNotice(text) {
    const own = (notice = { text });
    onChoice({});
    setTimeout(() => {
      if (notice === own) notice = null;
      onChoice({});
    }, NOTICE_MS);
  }

  const suggests = (part) => matchingMoves([suggested()].filter(Boolean), part).length > 0;

  return () => {
    if (chosenIn !== occasion()) choice = {};
    chosenIn = occasion();
    const { step, turn } = live.table;
    const legal = live.isSending ? [] : live.table.legal;
    const holdUp =
      (live.isSending && "Sending your move…") || (!live.isConnected && "Not connected");
    const whyNone = !legal.length && (holdUp || "Wait for your turn.");

    async function send(move) {
      notice = null;
      try {
        await live.send({ ...move, step });
        choose({});
      } catch (error) {
        if (!STALE_MOVE_CODES.has(error.code)) throw error;
        showNotice("The table changed first. Have another look.");
      }
    }

    function actionFor(part) {
      const [move] = matchingMoves(legal, part);
      return move && (() => send(move));
    }

    function steadyButtons(name, offers) {
      const list = `${turn}/${name}`;
      if (offered.list !== list) offered = { list, drawings: new Map() };
      for (const { label, drawings } of offers) offered.drawings.set(label, drawings);
      return [...offered.drawings].map(([label, drawings]) => {
        const offer = offers.find((other) => other.label === label);
        return moveButton(label, drawings, offer?.action, {
          whyOff: whyNone || "Another chicken was quicker.",
          isSuggested: offer && suggests(offer.part),
        });
      });
    }

    const state = { legal, holdUp, whyNone, choice, notice: notice?.text ?? null };
    return { ...state, choose, send, actionFor, steadyButtons, suggests };
  };
}
