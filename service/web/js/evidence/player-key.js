// A player's signing key, which derives from a secret that stays in this browser, and their entropy.

import { createSigner } from "../audit/ed25519.js";
import { hex, isHex, unhex } from "../common/bytes.js";
import { hmac } from "../common/sha256.js";
import { loadValue, saveValue } from "../storage/local.js";

function secret() {
  if (!isHex(loadValue("secret"), 64))
    saveValue("secret", hex(crypto.getRandomValues(new Uint8Array(32))));
  return unhex(loadValue("secret"));
}

/** Resolves to the player's signer, or to null where the browser withholds Ed25519. */
export const signerOf = (name) => createSigner(hmac(secret(), `roost/1/player/${name}`));

/** It is new at every try: a server that had seen it could pick another seat's entropy to suit. */
export function newEntropy(signer) {
  const random = hex(crypto.getRandomValues(new Uint8Array(16)));
  return signer ? `ed25519:${signer.key}:${random}` : random;
}
