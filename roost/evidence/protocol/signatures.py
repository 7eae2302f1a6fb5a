"""Ed25519 signatures.

docs/spec/replay-format.md and docs/spec/evidence.md specify the signed bytes.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

import orjson
from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair
from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

from roost.evidence.protocol.canonical import canonical

Purpose = Literal["receipt", "replay", "statement", "late", "evidence", "entry", "entered"]


class Receipt(TypedDict):
    """The service's signed statement that the game's log had this hash at this seq."""

    game: str
    seq: int
    hash: str
    key: str
    signature: str


class Signer:
    def __init__(self, private_key: bytes) -> None:
        public, self._secret = crypto_sign_seed_keypair(private_key)
        self.key = public.hex()

    def sign(self, purpose: Purpose, document: Mapping[str, Any]) -> Any:
        """Return the document with `key` and `signature` added."""
        signed = {**document, "key": self.key}
        # For what a log may hold, orjson gives `canonical`'s bytes. A long game would take that
        # function long enough to hold up all of a web process's requests.
        is_long = purpose in ("replay", "evidence")
        body = orjson.dumps(signed, option=orjson.OPT_SORT_KEYS) if is_long else canonical(signed)
        signed["signature"] = self.sign_bytes(_message(purpose, body)).hex()
        return signed

    def sign_bytes(self, message: bytes) -> bytes:
        """Sign a message. It must begin with a prefix that no other kind of message has."""
        return crypto_sign(message, self._secret)[:crypto_sign_BYTES]

    def receipt(self, game_id: str, seq: int, head: str) -> Receipt:
        receipt: Receipt = self.sign("receipt", {"game": game_id, "seq": seq, "hash": head})
        return receipt


def is_signed(purpose: Purpose, document: Mapping[str, Any]) -> bool:
    """Check that the document's `key` made its `signature`. It may be anyone's key."""
    body = {name: value for name, value in document.items() if name != "signature"}
    try:
        key, signature = bytes.fromhex(document["key"]), bytes.fromhex(document["signature"])
        if (key.hex(), signature.hex()) != (document["key"], document["signature"]):
            return False  # one spelling only, so that keys can be compared as text
        VerifyKey(key).verify(_message(purpose, canonical(body)), signature)
    except (CryptoError, KeyError, TypeError, ValueError):
        return False
    return True


def _message(purpose: Purpose, body: bytes) -> bytes:
    return f"roost/1/{purpose}/".encode() + body
