"""A verifiable random function: ECVRF-EDWARDS25519-SHA512-TAI of RFC 9381, on Ed25519's keys.

For one key and one input there is only one output. Nobody but the key's holder can work it out,
and anyone can check it with the proof. libsodium does all the arithmetic.
"""

from contextlib import suppress
from hashlib import sha512
from itertools import count

from nacl.bindings import crypto_core_ed25519_add as _add
from nacl.bindings import crypto_core_ed25519_scalar_add as _add_scalars
from nacl.bindings import crypto_core_ed25519_scalar_mul as _multiply_scalars
from nacl.bindings import crypto_core_ed25519_scalar_reduce as _reduce
from nacl.bindings import crypto_core_ed25519_sub as _subtract
from nacl.bindings import crypto_scalarmult_ed25519_base_noclamp as _times_base
from nacl.bindings import crypto_scalarmult_ed25519_noclamp as _times
from nacl.exceptions import CryptoError

PROOF_BYTES = 80

_SUITE = 3
_TO_POINT, _CHALLENGE, _OUTPUT = 1, 2, 3


def prove(private_key: bytes, message: bytes) -> bytes:
    """Return the proof for a message. `output_of` gives the output from it."""
    digest = sha512(private_key).digest()
    clamped = int.from_bytes(digest[:32], "little") & (2**254 - 8) | 2**254
    secret = _reduce(clamped.to_bytes(64, "little"))
    key = _times_base(secret)
    point = _point_for(key, message)
    gamma, nonce = _times(secret, point), _reduce(sha512(digest[32:] + point).digest())
    challenge = _challenge(key, point, gamma, _times_base(nonce), _times(nonce, point))
    return gamma + challenge[:16] + _add_scalars(nonce, _multiply_scalars(challenge, secret))


def output_of(key: bytes, message: bytes, proof: bytes) -> bytes | None:
    """Return a public key's output for a message, or None if the proof does not fit."""
    gamma, challenge, response = proof[:32], proof[32:48] + bytes(16), proof[48:]
    if len(proof) != PROOF_BYTES or _reduce(response + bytes(32)) != response:
        return None
    try:  # libsodium refuses a key or a gamma that is no point, or is of small order
        point = _point_for(key, message)
        first = _subtract(_times_base(response), _times(challenge, key))
        second = _subtract(_times(response, point), _times(challenge, gamma))
    except CryptoError:
        return None
    fits = _challenge(key, point, gamma, first, second) == challenge
    return _hash(_OUTPUT, _times_eight(gamma)) if fits else None


def _point_for(key: bytes, message: bytes) -> bytes:
    """Hash a message to a point of the main subgroup. About every second attempt gives one."""
    attempts = count()
    while True:
        with suppress(CryptoError):
            return _times_eight(_hash(_TO_POINT, key, message, bytes([next(attempts)]))[:32])


def _times_eight(point: bytes) -> bytes:
    for _ in range(3):
        point = _add(point, point)
    return point


def _challenge(*points: bytes) -> bytes:
    return _hash(_CHALLENGE, *points)[:16] + bytes(16)


def _hash(purpose: int, *parts: bytes) -> bytes:
    return sha512(bytes([_SUITE, purpose]) + b"".join(parts) + b"\x00").digest()
