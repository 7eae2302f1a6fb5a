// The parts that draw and check Piou Piou.

import { drawBoard } from "./board.js";
import * as guide from "./guide.js";
import { drawHandControls } from "./hand-controls.js";
import * as narration from "./narration.js";
import * as options from "./options.js";
import { rules } from "./rules.js";
import { createShuffleCheck } from "./shuffle-check.js";
import * as state from "./state.js";

/** @type {GameParts} */
export default {
  scoreName: "Eggs and chicks",
  score: (view, seat) => view.eggs[seat] + view.chicks[seat],
  progress: (turn) => `Turn ${turn}`,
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
