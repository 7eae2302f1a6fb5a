"""The hashes and signatures of docs/evidence.md, as a player needs them."""

import hashlib
import hmac
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import orjson
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

NO_HASH = "0" * 64

_TAKES_UNSIGNED = b"open".hex()
_BINDING = re.compile(r"ed25519:([0-9a-f]{64}):[0-9a-f]{32}")


class PlayerKey:
    """The key that one secret gives to one name."""

    def __init__(self, secret: bytes, name: str) -> None:
        self._secret, self._name = secret, name
        self._private = SigningKey(self._derive(f"player/{name}"))
        self.public = bytes(self._private.verify_key).hex()

    def entropy(self, created_hash: str, extra: str = "") -> str:
        """Return entropy that the server cannot guess, and that is the same at every attempt."""
        return self._derive(f"entropy/{created_hash}{self._name}{extra}").hex()[:32]

    def binding(self, entropy: str, *, takes_unsigned: bool) -> str:
        """Return the entropy that binds this key to a seat."""
        start = _TAKES_UNSIGNED if takes_unsigned else ""
        return f"ed25519:{self.public}:{start}{entropy[len(start) :]}"

    def sign(self, statement: Mapping[str, Any]) -> dict[str, Any]:
        """Return the statement with `key` and `signature` added."""
        body = {**statement, "key": self.public}
        return {
            **body,
            "signature": self._private.sign(_message("statement", body)).signature.hex(),
        }

    def _derive(self, label: str) -> bytes:
        return hmac.digest(self._secret, f"roost/1/{label}".encode(), "sha256")


player_key = lru_cache(maxsize=256)(PlayerKey)


def bound_key(entropy: str | None) -> str | None:
    """Return the public key that a seat's entropy binds, if it binds one."""
    match = _BINDING.fullmatch(entropy or "")
    return match[1] if match else None


def is_signed(purpose: str, document: Mapping[str, Any]) -> bool:
    """Check that the document's own `key` made its `signature`."""
    body = {name: value for name, value in document.items() if name != "signature"}
    try:
        key, signature = bytes.fromhex(document["key"]), bytes.fromhex(document["signature"])
        VerifyKey(key).verify(_message(purpose, body), signature)
    except (CryptoError, KeyError, TypeError, ValueError):
        return False
    return (key.hex(), signature.hex()) == (document["key"], document["signature"])


def canonical(value: object) -> bytes:
    """Encode a value by RFC 8785. It must have only ASCII keys and whole numbers."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except TypeError:  # such as a number of over 64 bits, which the server is left to refuse
        return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def event_hash(event: Mapping[str, Any], previous: str, salt: str) -> str:
    body = {name: event[name] for name in ("at", "data", "seq", "type")}
    return hashlib.sha256(canonical({**body, "prev": previous, "salt": salt})).hexdigest()


def _message(purpose: str, body: Mapping[str, Any]) -> bytes:
    return f"roost/1/{purpose}/".encode() + canonical(body)
