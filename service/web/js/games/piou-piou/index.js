import { dock, yard } from "./board.js";
import * as fold from "./fold.js";
import { rules } from "./rules.js";
import * as story from "./story.js";

export default {
  name: "piou-piou",
  title: "Piou Piou",
  pitch: "Lay eggs, cluck them into chicks and keep the fox away. Three chicks win.",
  mascot: "chick",
  cover: ["fox", "hen", "rooster"],
  usualSeats: 2,
  mostSeats: 5,
  scoreName: "Eggs and chicks",
  score: (view, seat) => view.eggs[seat] + view.chicks[seat],
  progress: (turn) => `Turn ${turn}`,
  fold,
  story,
  yard,
  dock,
  rules,
};
