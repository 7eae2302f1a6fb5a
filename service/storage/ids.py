"""The ids of games and ladders. They are part of the stored format."""

import re
import secrets

_ID = re.compile(r"[0-9a-f]{24}")


def new_id(micros: int) -> str:
    """Make an id for a game or a ladder. It begins with the time, so ids sort by age."""
    return f"{micros:013x}{secrets.randbits(44):011x}"


def id_micros(some_id: str) -> int:
    """Return when the id of a game or a ladder was made, in microseconds since the Unix epoch."""
    return int(some_id[:13], 16)


def lowest_id(millis: int) -> str:
    """Return a text that sorts after all ids made before this time, and before all others."""
    return "g" if millis * 1000 >= 16**13 else f"{max(millis, 0) * 1000:013x}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
