"""The key that a player binds to a seat, through their entropy. See docs/evidence.md."""

import re

_BINDING = re.compile(r"ed25519:([0-9a-f]{64}):[0-9a-f]{32}")


def bound_key(entropy: str | None) -> str | None:
    """Return the public key that this entropy binds, or None if it binds none."""
    match = _BINDING.fullmatch(entropy or "")
    return match[1] if match else None
