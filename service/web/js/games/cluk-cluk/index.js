// Cluk Cluk, as the rest of the app sees it.

import { drawBoard } from "./board.js";
import { drawHandControls } from "./hand-controls.js";
import * as narration from "./narration.js";
import * as options from "./options.js";
import { rules } from "./rules.js";
import { createShuffleCheck } from "./shuffle-check.js";
import * as state from "./state.js";

export default {
  name: "cluk-cluk",
  title: "Cluk Cluk",
  summary: "Scramble for feed, grow plump and dodge the farmer. The most eggs win.",
  mascot: "double",
  cover: ["hide", "farmer", "double"],
  defaultSeats: 4,
  minSeats: 2,
  maxSeats: 6,
  scoreName: "Eggs",
  score: (view, seat) => view.eggs[seat],
  progress: (round) => `Round ${round} of 12`,
  // A replay also stops here, to show what the event card did.
  isReplayStep: (event) => event.type === "struck",
  rulesVersions: [1],
  stylesheet: new URL("style.css", import.meta.url).href,
  state,
  narration,
  options,
  rules,
  drawBoard,
  drawHandControls,
  createShuffleCheck,
};
