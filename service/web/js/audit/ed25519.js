// Ed25519 signatures on documents, through the browser's own cryptography. Browsers withhold it on
// plain http, and older ones lack it.

import { hex, isHex, unhex, utf8 } from "../common/bytes.js";
import { canonical } from "../common/canonical.js";

/** The start of an Ed25519 private key in PKCS #8, from RFC 8410. The key's 32 bytes follow. */
const PKCS8_PREFIX = "302e020100300506032b657004220420";

const FIELD_PRIME = 2n ** 255n - 19n;
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const ORDER_8_Y = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;

/** The y coordinates of the eight points whose order is 1, 2, 4 or 8. */
const SMALL_ORDER_YS = [1n, FIELD_PRIME - 1n, 0n, ORDER_8_Y, FIELD_PRIME - ORDER_8_Y];

const littleEndian = (digits) => BigInt(`0x${hex(unhex(digits).reverse())}`);

function isAllowedPoint(digits) {
  const y = BigInt.asUintN(255, littleEndian(digits));
  return y < FIELD_PRIME && !SMALL_ORDER_YS.includes(y);
}

/** Whether a signature passes the checks of docs/spec/replay-format.md that browsers may omit. */
const isWellFormed = (key, signature) =>
  isHex(key, 64) &&
  isHex(signature, 128) &&
  isAllowedPoint(key) &&
  isAllowedPoint(signature.slice(0, 64)) &&
  littleEndian(signature.slice(64)) < GROUP_ORDER;

const message = (purpose, body) => utf8(`roost/1/${purpose}/${canonical(body)}`);

const importPrivate = (bytes) =>
  crypto.subtle.importKey("pkcs8", unhex(PKCS8_PREFIX + hex(bytes)), "Ed25519", true, ["sign"]);

let whyWithheld;

/** Resolves to why this page has no Ed25519, or to null if it has. */
export function whyNoEd25519() {
  whyWithheld ??= crypto.subtle
    ? importPrivate(new Uint8Array(32)).then(
        () => null,
        () => "this browser lacks Ed25519",
      )
    : Promise.resolve("browsers do this only over https");
  return whyWithheld;
}

/** Whether the document's `key` made its `signature`. Resolves to null if that cannot be checked. */
export async function isSigned(purpose, { signature, ...body }) {
  if (!isWellFormed(body.key, signature)) return false;
  if (await whyNoEd25519()) return null;
  try {
    const key = await crypto.subtle.importKey("raw", unhex(body.key), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", key, unhex(signature), message(purpose, body));
  } catch {
    return false;
  }
}

/** Resolves to `{key, sign(purpose, document)}`, or to null where there is no Ed25519. */
export async function createSigner(privateBytes) {
  if (await whyNoEd25519()) return null;
  const privateKey = await importPrivate(privateBytes);
  const { x } = await crypto.subtle.exportKey("jwk", privateKey);
  const binary = atob(x.replaceAll("-", "+").replaceAll("_", "/"));
  const key = hex(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
  async function sign(purpose, document) {
    const body = { ...document, key };
    const signature = await crypto.subtle.sign("Ed25519", privateKey, message(purpose, body));
    return { ...body, signature: hex(new Uint8Array(signature)) };
  }
  return { key, sign };
}
