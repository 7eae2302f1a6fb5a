"""A player's signing key and entropy, which derive from one secret. See docs/evidence.md."""

import hmac
import secrets
from functools import lru_cache

from roost.evidence.protocol.signatures import Signer

_NONCE, _TAG = slice(8, 20), slice(20, 32)


class PlayerKey(Signer):
    """The key that one secret gives to one name."""

    def __init__(self, secret: bytes, name: str) -> None:
        self._player_secret, self._name = secret, name
        super().__init__(self._derive(f"player/{name}"))

    def entropy(self, created_hash: str, extra: str = "") -> str:
        """Return 32 hex digits that the server cannot guess, and that the arguments fix."""
        return self._derive(f"entropy/{created_hash}{self._name}{extra}").hex()[:32]

    def fresh_entropy(self, created_hash: str, text: str = "") -> str:
        """Return 32 new hex digits, with `text` mixed in. `has_drawn` knows them on any device."""
        start = self.entropy(created_hash, secrets.token_hex(16) + text)[: _NONCE.stop]
        return start + self._tag(created_hash, start)

    def has_drawn(self, created_hash: str, digits: str) -> bool:
        """Say whether this secret made these digits for this game. The first 8 do not count."""
        of_release_1_1 = self.entropy(created_hash)[_NONCE.start :]
        is_fresh = digits[_TAG] == self._tag(created_hash, digits)
        return is_fresh or digits[_NONCE.start :] == of_release_1_1

    def _tag(self, created_hash: str, digits: str) -> str:
        return self._derive(f"drawn/{created_hash}{self._name}{digits[_NONCE]}").hex()[_TAG]

    def _derive(self, label: str) -> bytes:
        return hmac.digest(self._player_secret, f"roost/1/{label}".encode(), "sha256")


player_key = lru_cache(maxsize=256)(PlayerKey)
