// What lists and checks need to know of Cluk Cluk. The rest is loaded when it is drawn.

/** @type {GameFacts} */
export default {
  name: "cluk-cluk",
  title: "Cluk Cluk",
  summary: "Scramble for feed, grow plump and dodge the farmer. The most eggs win.",
  mascot: "double",
  cover: ["hide", "farmer", "double"],
  defaultSeats: 4,
  minSeats: 2,
  maxSeats: 6,
  rulesVersions: [1],
  optionNames: ["scramble"],
  endings: { feed_gone: "with the most eggs" },
  guidedOptions: { scramble: "ordered" },
  load: () => import("./index.js"),
};
