// Which games are guided, and the lessons that each has shown.

import { loadValue, saveValue } from "./local.js";

const KEPT = 20;

/** The names of the lessons that a game has shown, or undefined if it is not guided. */
export const lessonsSeen = (id) => new Map(loadValue("guides", [])).get(id);

export function saveLessonsSeen(id, names) {
  const others = loadValue("guides", []).filter(([other]) => other !== id);
  saveValue("guides", [[id, names], ...others].slice(0, KEPT));
}
