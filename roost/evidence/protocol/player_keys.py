"""A player's signing key and entropy, which derive from one secret. See docs/spec/evidence.md."""

import hmac
import secrets
from functools import lru_cache

from roost.evidence.protocol.committed_entropy import committed_entropy, prove_entropy
from roost.evidence.protocol.seat_keys import binding, bound_key, takes_unsigned
from roost.evidence.protocol.signatures import Signer

_TAG_DIGITS = 12


class PlayerKey(Signer):
    """The key that one secret gives to one name."""

    def __init__(self, secret: bytes, name: str) -> None:
        self._player_secret, self._name = secret, name
        self._private_key = self._derive(f"player/{name}")
        super().__init__(self._private_key)

    def prove_entropy(self, created_hash: str) -> str:
        return prove_entropy(self._private_key, created_hash)

    def fresh_entropy(self, created_hash: str, text: str, *, takes_unsigned: bool) -> str:
        """Return new entropy that binds this key, with `text` mixed in. `has_made` knows it."""
        random = self._digits(created_hash, secrets.token_hex(16) + text)
        start = binding(self.key, random, takes_unsigned=takes_unsigned)[:-_TAG_DIGITS]
        return start + self._tag(created_hash, start)

    def has_made(self, entropy: str, created_hash: str) -> bool:
        """Say whether any device with this secret made this very entropy for this game."""
        if bound_key(entropy) != self.key:
            return False
        of_release_1_1 = binding(
            self.key, self._digits(created_hash), takes_unsigned=takes_unsigned(entropy)
        )
        start = entropy[:-_TAG_DIGITS]
        if entropy in (start + self._tag(created_hash, start), of_release_1_1):
            return True
        proof = self.prove_entropy(created_hash)
        return entropy == committed_entropy(self.key, created_hash, proof)

    def _digits(self, created_hash: str, extra: str = "") -> str:
        return self._derive(f"entropy/{created_hash}{self._name}{extra}").hex()[:32]

    def _tag(self, created_hash: str, start: str) -> str:
        return self._derive(f"drawn/{created_hash}{start}").hex()[:_TAG_DIGITS]

    def _derive(self, label: str) -> bytes:
        return hmac.digest(self._player_secret, f"roost/1/{label}".encode(), "sha256")


player_key = lru_cache(maxsize=256)(PlayerKey)
