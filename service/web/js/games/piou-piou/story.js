// Piou Piou in sentences, which name no secret card, and in speech bubbles.

import { harmless } from "../../ui/words.js";

/** The rest of a sentence about the mover, a drawing for it, and what the mover's hen says. */
export function tellMove(move, seat, names) {
  switch (move.type) {
    case "lay":
      return ["lays an egg", "egg", "An egg!"];
    case "hatch": {
      const cluck = harmless(move.cluck);
      return [`clucks “${cluck}” and hatches a chick`, "chick", cluck.trim() || "A chick!"];
    }
    case "steal":
      return [`sends the fox to ${names[move.target]}`, "fox", "Go, fox!"];
    case "defend":
      return ["chases the fox off with two roosters", "rooster", "Shoo, fox!"];
    case "concede":
      return ["gives up an egg to the fox", "fox", "My egg!"];
    default:
      return [`discards a ${move.card}`, move.card, `Bye, ${move.card}`];
  }
}

export function tell({ type, data }, names, table) {
  if (type === "first_seat_chosen")
    return { text: `${names[data.seat]} goes first.`, drawing: "hen" };
  if (type !== "shuffled") return null;
  const text = table.step
    ? "The discards are shuffled into a new pile."
    : "The cards are shuffled.";
  return { text, drawing: "nest" };
}

export function prompt({ view: { fox }, you }, names) {
  if (!fox) return null;
  return fox.target === you ? "A fox is after your egg!" : `${names[fox.thief]} has sent the fox.`;
}
