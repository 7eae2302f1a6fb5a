// Piou Piou, as the rest of the app sees it.

import { drawBoard } from "./board.js";
import { drawHandControls } from "./hand-controls.js";
import * as narration from "./narration.js";
import * as options from "./options.js";
import { rules } from "./rules.js";
import { createShuffleCheck } from "./shuffle-check.js";
import * as state from "./state.js";

export default {
  name: "piou-piou",
  title: "Piou Piou",
  summary: "Lay eggs, cluck them into chicks and keep the fox away. Three chicks win.",
  mascot: "chick",
  cover: ["fox", "hen", "rooster"],
  defaultSeats: 2,
  minSeats: 2,
  maxSeats: 5,
  scoreName: "Eggs and chicks",
  score: (view, seat) => view.eggs[seat] + view.chicks[seat],
  progress: (turn) => `Turn ${turn}`,
  rulesVersions: [1],
  moveDefaults: { hatch: { cluck: "Cluck cluck!" } },
  stylesheet: new URL("style.css", import.meta.url).href,
  state,
  narration,
  options,
  rules,
  drawBoard,
  drawHandControls,
  createShuffleCheck,
};
