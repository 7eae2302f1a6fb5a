"""A player's signing key and entropy, which derive from one secret. See docs/evidence.md."""

import hmac
from functools import lru_cache

from roost.evidence.protocol.committed_entropy import prove_entropy
from roost.evidence.protocol.signatures import Signer


class PlayerKey(Signer):
    """The key that one secret gives to one name."""

    def __init__(self, secret: bytes, name: str) -> None:
        self._player_secret, self._name = secret, name
        self._private_key = self._derive(f"player/{name}")
        super().__init__(self._private_key)

    def prove_entropy(self, created_hash: str) -> str:
        return prove_entropy(self._private_key, created_hash)

    def entropy(self, created_hash: str, extra: str = "") -> str:
        """Return entropy that the server cannot guess, and that is the same at every attempt."""
        return self._derive(f"entropy/{created_hash}{self._name}{extra}").hex()[:32]

    def _derive(self, label: str) -> bytes:
        return hmac.digest(self._player_secret, f"roost/1/{label}".encode(), "sha256")


player_key = lru_cache(maxsize=256)(PlayerKey)
