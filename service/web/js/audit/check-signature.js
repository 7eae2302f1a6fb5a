// Checks a replay's Ed25519 signature.

import { isHex, unhex, utf8 } from "./bytes.js";
import { canonical } from "./canonical.js";
import { failed, PASSED, skipped } from "./findings.js";

export async function checkSignature({ signature, ...signed }) {
  if (!isHex(signature, 128) || !isHex(signed.key, 64))
    return failed(null, "the file is not signed");
  if (!crypto.subtle) return skipped("browsers do this only over https");
  let key;
  try {
    key = await crypto.subtle.importKey("raw", unhex(signed.key), "Ed25519", false, ["verify"]);
  } catch (error) {
    if (error.name === "NotSupportedError") return skipped("this browser lacks Ed25519");
    return failed(null, "its key is no Ed25519 key");
  }
  const message = utf8(`roost/1/replay/${canonical(signed)}`);
  const matches = await crypto.subtle.verify("Ed25519", key, unhex(signature), message);
  return matches ? PASSED : failed(null, "the file was changed after it was signed");
}
