import { yard } from "./board.js";
import { dock } from "./dock.js";
import * as fold from "./fold.js";
import { rules } from "./rules.js";
import * as story from "./story.js";

export default {
  name: "cluk-cluk",
  title: "Cluk Cluk",
  pitch: "Scramble for feed, grow plump and dodge the farmer. The most eggs win.",
  mascot: "double",
  cover: ["hide", "farmer", "double"],
  usualSeats: 4,
  mostSeats: 6,
  scoreName: "Eggs",
  score: (view, seat) => view.eggs[seat],
  progress: (round) => `Round ${round} of 12`,
  fold,
  story,
  yard,
  dock,
  rules,
};
