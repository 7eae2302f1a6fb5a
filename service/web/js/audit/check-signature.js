// Checks a replay's Ed25519 signature.

import { isHex } from "../common/bytes.js";
import { isSigned, whyNoEd25519 } from "./ed25519.js";
import { failed, PASSED, skipped } from "./findings.js";

export async function checkSignature(replay) {
  if (!isHex(replay.signature, 128) || !isHex(replay.key, 64))
    return failed(null, "the file is not signed");
  const fits = await isSigned("replay", replay);
  if (fits === null) return skipped(await whyNoEd25519());
  return fits ? PASSED : failed(null, "the file was changed after it was signed");
}
