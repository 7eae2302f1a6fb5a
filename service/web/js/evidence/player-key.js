// A player's signing key and entropy. Both derive from one secret that stays in this browser.

import { hex, isHex, unhex } from "../audit/bytes.js";
import { createSigner } from "../audit/ed25519.js";
import { hmac } from "../audit/sha256.js";
import { loadValue, saveValue } from "../storage/local.js";

function secret() {
  if (!isHex(loadValue("secret"), 64))
    saveValue("secret", hex(crypto.getRandomValues(new Uint8Array(32))));
  return unhex(loadValue("secret"));
}

/** Resolves to the player's signer, or to null where the browser withholds Ed25519. */
export const signerOf = (name) => createSigner(hmac(secret(), `roost/1/player/${name}`));

/** It is the same at every try, so a server gains no second draw by refusing a join. */
export function entropyFor(name, createdHash, signer) {
  const random = hex(hmac(secret(), `roost/1/entropy/${createdHash}${name}`)).slice(0, 32);
  return signer ? `ed25519:${signer.key}:${random}` : random;
}
