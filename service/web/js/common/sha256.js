// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). Browsers offer their own only on https pages.

import { utf8 } from "./bytes.js";

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n += 1) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL_HASH = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));
const BLOCK = 64;

const rotateRight = (word, bits) => (word >>> bits) | (word << (32 - bits));

const w = new Int32Array(64);

function compress(state, view, offset) {
  for (let i = 0; i < 16; i += 1) w[i] = view.getInt32(offset + 4 * i);
  for (let i = 16; i < 64; i += 1) {
    const x = w[i - 15],
      y = w[i - 2];
    w[i] =
      w[i - 16] +
      (rotateRight(x, 7) ^ rotateRight(x, 18) ^ (x >>> 3)) +
      w[i - 7] +
      (rotateRight(y, 17) ^ rotateRight(y, 19) ^ (y >>> 10));
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i += 1) {
    const t1 =
      h +
      (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25)) +
      ((e & f) ^ (~e & g)) +
      ROUND_CONSTANTS[i] +
      w[i];
    const t2 =
      (rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g;
    g = f;
    f = e;
    e = (d + t1) | 0;
    d = c;
    c = b;
    b = a;
    a = (t1 + t2) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => {
    state[i] += word;
  });
}

/** The digest of the byte arrays `parts`, joined. */
export function sha256(...parts) {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const padded = new Uint8Array(Math.ceil((length + 9) / BLOCK) * BLOCK);
  const view = new DataView(padded.buffer);
  let filled = 0;
  for (const part of parts) {
    padded.set(part, filled);
    filled += part.length;
  }
  padded[length] = 0x80;
  view.setBigUint64(padded.length - 8, BigInt(length * 8));
  const state = INITIAL_HASH.slice();
  for (let offset = 0; offset < padded.length; offset += BLOCK) compress(state, view, offset);
  state.forEach((word, i) => view.setInt32(4 * i, word));
  return padded.slice(0, 32);
}

/** HMAC-SHA-256 for a key of at most 64 bytes. Every key in the replay format has 32. */
export function hmac(key, text) {
  const pad = (byte) => new Uint8Array(BLOCK).map((_, i) => (key[i] ?? 0) ^ byte);
  return sha256(pad(0x5c), sha256(pad(0x36), utf8(text)));
}
