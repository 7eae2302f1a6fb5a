// Cluk Cluk's own table option: whether the scramble is a race, or is played in turn.

import { radioGroup } from "../../ui/fields.js";

/** The options for pass-and-play. Players who share a device cannot race. */
export const ON_ONE_DEVICE = { scramble: "ordered" };

const SCRAMBLES = [
  ["race", "A race"],
  ["ordered", "In turn"],
];

export function createForm(redraw) {
  let scramble = "race";
  const setScramble = (value) => {
    scramble = value;
    redraw();
  };
  return {
    fields: () => radioGroup("The scramble", SCRAMBLES, scramble, setScramble),
    values: () => ({ scramble }),
  };
}

/** The option in a few words, for a table that waits for players. */
export const describe = ({ scramble }) => (scramble === "race" ? "a race" : "in turn");
