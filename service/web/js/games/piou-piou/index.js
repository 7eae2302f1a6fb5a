// The parts that draw and check Piou Piou.

import { drawBoard } from "./board.js";
import * as guide from "./guide.js";
import { drawHandControls } from "./hand-controls.js";
import * as narration from "./narration.js";
import * as options from "./options.js";
import { rules } from "./rules.js";
import { createShuffleCheck } from "./shuffle-check.js";
import * as state from "./state.js";

/** A game seldom lasts this long, so a higher limit is not worth showing. */
const SHOWN_LIMITS_BELOW = 1000;

/** @type {GameParts} */
export default {
  scoreName: "Eggs and chicks",
  score: (view, seat) => view.eggs[seat] + view.chicks[seat],
  progress: (turn, { max_turns: limit }) =>
    limit < SHOWN_LIMITS_BELOW ? `Turn ${turn} of ${limit}` : `Turn ${turn}`,
  stylesheet: new URL("style.css", import.meta.url).href,
  state,
  narration,
  options,
  rules,
  guide,
  drawBoard,
  drawHandControls,
  createShuffleCheck,
};
