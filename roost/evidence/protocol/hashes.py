"""The hash of a game's event. docs/spec/replay-format.md is the specification."""

import hashlib

from roost.evidence.protocol.canonical import canonical

NO_HASH = "0" * 64


def salted_hash(salt: str, previous: str, seq: int, kind: str, at: str, data: object) -> str:
    """Compute an event's hash, which covers the hash of the event before it."""
    body = {"at": at, "data": data, "prev": previous, "salt": salt, "seq": seq, "type": kind}
    return hashlib.sha256(canonical(body)).hexdigest()
