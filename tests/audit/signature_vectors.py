"""Makes tests/signature_vectors.json: `python -m tests.audit.signature_vectors`.

Each vector is a receipt at the edge of the rule for signatures in docs/spec/replay-format.md.
The curve arithmetic is here, because no library makes such signatures.
"""

import json
from hashlib import sha512
from itertools import count
from pathlib import Path

from roost.evidence.protocol.canonical import canonical

FILE = Path(__file__).parents[1] / "signature_vectors.json"

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SIGN_BIT = 1 << 255
IDENTITY = (0, 1)


def add(one, other):
    (x1, y1), (x2, y2) = one, other
    t = D * x1 * x2 * y1 * y2
    return (x1 * y2 + x2 * y1) * pow(1 + t, -1, P) % P, (y1 * y2 + x1 * x2) * pow(1 - t, -1, P) % P


def times(number, point):
    total = IDENTITY
    for bit in f"{number:b}":
        total = add(total, total)
        total = add(total, point) if bit == "1" else total
    return total


def decode(number):
    """Return the point of an encoding, canonical or not, or None if it is not on the curve."""
    y = number % SIGN_BIT % P
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == square:
            return (x if x % 2 == number // SIGN_BIT else -x % P), y
    return None


def encode(point):
    return point[1] + point[0] % 2 * SIGN_BIT


BASE = decode(4 * pow(5, -1, P) % P)


def digits(number):
    return number.to_bytes(32, "little").hex()


def challenge(body, r):
    message = bytes.fromhex(digits(r) + body["key"]) + b"roost/1/receipt/" + canonical(body)
    return int.from_bytes(sha512(message).digest(), "little") % L


def receipt(key, secret, r, nonce, *, is_exact=True, added_to_s=0):
    """Sign with the encoded points `key` and `r`, which are `secret` and `nonce` times the base.

    Either may have a point of small order added. The seq is searched for, so that the equation
    holds exactly, or else only when it is multiplied by 8.
    """
    for seq in count(1):
        body = {"game": "example", "seq": seq, "hash": "0" * 64, "key": digits(key)}
        k = challenge(body, r)
        s = (nonce + k * secret) % L
        if (times(s, BASE) == add(decode(r), times(k, decode(key)))) == is_exact:
            break
    return {**body, "signature": digits(r) + digits(s + added_to_s)}


def cases():
    """Yield each case's name, whether it fits, and its receipt."""
    torsion = (times(L, point) for y in count(2) if (point := decode(y)))
    order_8 = next(point for point in torsion if times(4, point) != IDENTITY)
    small = [encode(times(n, order_8)) for n in range(8)]
    misspelled = [P, P + 1, *(y + SIGN_BIT for y in (1, P - 1, P, P + 1))]
    secret, nonce = (int.from_bytes(sha512(word).digest()) % L for word in (b"secret", b"nonce"))
    key, r = encode(times(secret, BASE)), encode(times(nonce, BASE))
    mixed_key, mixed_r = (encode(add(decode(each), order_8)) for each in (key, r))
    honest = receipt(key, secret, r, nonce)

    yield "ordinary", True, honest
    yield "another message", False, {**honest, "seq": 2}
    yield "S plus L", False, receipt(key, secret, r, nonce, added_to_s=L)
    yield "S plus 8 L", False, receipt(key, secret, r, nonce, added_to_s=8 * L)
    yield "key and R are the identity, and S is 0", False, receipt(1, 0, 1, 0)
    for kind, points in (("of small order", small), ("not canonical", misspelled)):
        for number, point in enumerate(points, 1):
            yield f"key {kind}, {number}", False, receipt(point, 0, r, nonce)
            yield f"R {kind}, {number}", False, receipt(mixed_key, secret, point, 0)
    off_curve = digits(next(y for y in count(2) if not decode(y)))
    yield "key off the curve", False, {**honest, "key": off_curve}
    yield "R off the curve", False, {**honest, "signature": off_curve + honest["signature"][64:]}
    yield "key of mixed order", True, receipt(mixed_key, secret, r, nonce)
    yield "key and R of mixed order", True, receipt(mixed_key, secret, mixed_r, nonce)
    for name, points in (("key", (mixed_key, secret, r)), ("R", (key, secret, mixed_r))):
        yield f"{name} needs the cofactor", False, receipt(*points, nonce, is_exact=False)


def vectors():
    return json.loads(FILE.read_text())


if __name__ == "__main__":
    lines = (json.dumps({"name": n, "fits": fits, "receipt": it}) for n, fits, it in cases())
    FILE.write_text("[\n" + ",\n".join(lines) + "\n]\n")
