// The commentary and speech bubbles of Piou Piou. They never name a hidden card.
// The sentences are the same as in domain/games/piou_piou/narration.py.

import { countOf, replaceControls } from "../../common/text.js";

/** `action` follows the player's name in a sentence. `bubble` is what the player's hen says. */
export function describeMove(move, seat, names) {
  switch (move.type) {
    case "lay":
      return { action: "lays an egg", drawing: "egg", bubble: "An egg!" };
    case "hatch": {
      const cluck = replaceControls(move.cluck);
      return {
        action: `clucks "${cluck}" and hatches a chick`,
        drawing: "chick",
        bubble: cluck.trim() || "A chick!",
        playsCluck: true,
      };
    }
    case "steal":
      return {
        action: `sends the fox to ${names[move.target]}`,
        drawing: "fox",
        bubble: "Go, fox!",
      };
    case "defend":
      return {
        action: "chases the fox off with two roosters",
        drawing: "rooster",
        bubble: "Shoo, fox!",
      };
    case "concede":
      return { action: "gives up an egg to the fox", drawing: "fox", bubble: "My egg!" };
    default:
      return { action: `discards a ${move.card}`, drawing: move.card, bubble: `Bye, ${move.card}` };
  }
}

/** A commentary line for one of the game's own events, or null to leave it out. */
export function describeEvent({ type, data }, names) {
  switch (type) {
    case "first_seat_chosen":
      return { text: `${names[data.seat]} goes first.`, drawing: "hen" };
    case "shuffled":
      return { text: `${data.count} cards are shuffled to make the draw pile.`, drawing: "nest" };
    default:
      return null;
  }
}

/** A sentence for an event that the commentary leaves out but a player may dispute, or null. */
export const describeDeal = ({ type, data }, names) =>
  type === "drew" ? `${names[data.seat]} draws ${countOf(data.count, "card")}.` : null;

/** The banner's second line while a move is awaited. */
export function prompt({ view: { fox }, you }, names) {
  if (!fox) return null;
  return fox.target === you ? "A fox is after your egg!" : `${names[fox.thief]} has sent the fox.`;
}
