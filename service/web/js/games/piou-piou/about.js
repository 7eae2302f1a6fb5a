// What lists and checks need to know of Piou Piou. The rest is loaded when it is drawn.

/** @type {GameFacts} */
export default {
  name: "piou-piou",
  title: "Piou Piou",
  summary: "Lay eggs, cluck them into chicks and keep the fox away. Three chicks win.",
  mascot: "chick",
  cover: ["fox", "hen", "rooster"],
  defaultSeats: 2,
  minSeats: 2,
  maxSeats: 5,
  rulesVersions: [1],
  moveDefaults: { hatch: { cluck: "Cluck cluck!" } },
  optionNames: ["ages", "first_seat", "max_turns"],
  endings: { three_chicks: "with three chicks", turn_limit: "at the turn limit" },
  guidedOptions: { first_seat: 0, max_turns: 60 },
  load: () => import("./index.js"),
};
