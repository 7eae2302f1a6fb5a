"""A player's signing key and entropy, which derive from one secret. See docs/evidence.md."""

import hmac
import secrets
from functools import lru_cache

from roost.evidence.protocol.committed_entropy import committed_entropy, prove_entropy
from roost.evidence.protocol.seat_keys import bound_key
from roost.evidence.protocol.signatures import Signer

_NONCE, _TAG = slice(8, 20), slice(20, 32)


class PlayerKey(Signer):
    """The key that one secret gives to one name."""

    def __init__(self, secret: bytes, name: str) -> None:
        self._player_secret, self._name = secret, name
        self._private_key = self._derive(f"player/{name}")
        super().__init__(self._private_key)

    def prove_entropy(self, created_hash: str) -> str:
        return prove_entropy(self._private_key, created_hash)

    def entropy(self, created_hash: str, extra: str = "") -> str:
        """Return 32 hex digits that the server cannot guess, and that the arguments fix."""
        return self._derive(f"entropy/{created_hash}{self._name}{extra}").hex()[:32]

    def fresh_entropy(self, created_hash: str, text: str = "") -> str:
        """Return 32 new hex digits, with `text` mixed in. `has_made` knows them on any device."""
        start = self.entropy(created_hash, secrets.token_hex(16) + text)[: _NONCE.stop]
        return start + self._tag(created_hash, start)

    def has_made(self, entropy: str, created_hash: str) -> bool:
        """Say whether a seat's entropy binds this key, and is this secret's own for this game."""
        if bound_key(entropy) != self.key:
            return False
        if self._has_drawn(created_hash, entropy[-32:]):
            return True
        proof = self.prove_entropy(created_hash)
        return entropy == committed_entropy(self.key, created_hash, proof)

    def _has_drawn(self, created_hash: str, digits: str) -> bool:
        """Say whether this secret made these digits for this game. The first 8 do not count."""
        of_release_1_1 = self.entropy(created_hash)[_NONCE.start :]
        is_fresh = digits[_TAG] == self._tag(created_hash, digits)
        return is_fresh or digits[_NONCE.start :] == of_release_1_1

    def _tag(self, created_hash: str, digits: str) -> str:
        return self._derive(f"drawn/{created_hash}{self._name}{digits[_NONCE]}").hex()[_TAG]

    def _derive(self, label: str) -> bytes:
        return hmac.digest(self._player_secret, f"roost/1/{label}".encode(), "sha256")


player_key = lru_cache(maxsize=256)(PlayerKey)
