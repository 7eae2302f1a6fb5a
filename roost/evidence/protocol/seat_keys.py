"""The key that a player binds to a seat, through their entropy. See docs/spec/evidence.md."""

import re

_BINDING = re.compile(r"ed25519:([0-9a-f]{64}):[0-9a-f]{32}")
_TAKES_UNSIGNED = b"open".hex()


def bound_key(entropy: str | None) -> str | None:
    """Return the public key that this entropy binds, or None if it binds none."""
    match = _BINDING.fullmatch(entropy or "")
    return match[1] if match else None


def binding(key: str, random: str, *, takes_unsigned: bool) -> str:
    """Return the entropy that binds a key to a seat. `random` is 32 hex digits."""
    start = _TAKES_UNSIGNED if takes_unsigned else ""
    return f"ed25519:{key}:{start}{random[len(start) :]}"


def takes_unsigned(entropy: str | None) -> bool:
    """Say whether this entropy binds a key, but lets its seat take unsigned commands too."""
    return bool(bound_key(entropy)) and str(entropy)[-32:].startswith(_TAKES_UNSIGNED)
