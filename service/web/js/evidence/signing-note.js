// Tells a player whether their moves are signed.

import { whyNoEd25519 } from "../audit/ed25519.js";
import { h } from "../ui/dom.js";
import { signerOf } from "./player-key.js";

/** Resolves to a function that draws the note for the player whose snapshot this is. */
export async function createSigningNote({ you, seats, seat_key: seatKey }) {
  if (you === null) return () => null;
  const [state, text] = await describe(seats[you].name, seatKey);
  return () => h("p.signing-note", { "data-signing": state }, text);
}

async function describe(name, seatKey) {
  const consequence = "so the audit will show them as the server's word.";
  const whyNot = await whyNoEd25519();
  if (whyNot) return ["unsigned", `Your moves are not signed (${whyNot}), ${consequence}`];
  if (!seatKey)
    return ["unsigned", `This seat was taken without a key. Its moves are not signed, ${consequence}`];
  if ((await signerOf(name)).key === seatKey) return ["signed", "This browser signs your moves."];
  return [
    "unsigned-override",
    `You took this seat on another device. Moves from here lack its key, ${consequence}`,
  ];
}
