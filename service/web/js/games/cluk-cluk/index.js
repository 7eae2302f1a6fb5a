// The parts that draw and check Cluk Cluk.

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
  scoreName: "Eggs",
  score: (view, seat) => view.eggs[seat],
  progress: (round) => `Round ${round} of 12`,
  // A replay also stops here, to show what the event card did.
  isReplayStep: (event) => event.type === "struck",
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
