"""The one encoding of all that is hashed or signed."""

import json

_encode = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), check_circular=False
).encode


def canonical(value: object) -> bytes:
    """Encode a value as canonical JSON (RFC 8785).

    This is correct only for ASCII keys and whole numbers, which is all that a log has.
    """
    return _encode(value).encode()
