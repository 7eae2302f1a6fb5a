"""The key layout. It is part of the stored format: a change needs a migration.

An id's last hex digit is its partition. All that one script touches shares that partition's hash
tag, and so one slot of a cluster. No user's text is ever part of a key.
"""

import re
import secrets

PARTITIONS = range(16)

FORMAT = "roost:format"
PUBLIC_KEYS = "roost:public-keys"
PULSE = "roost:{service}:pulse"
OUTAGES = "roost:{service}:outages"
LATENESS = "roost:{service}:lateness"

PULSE_CHANNEL = "roost:pulse"

_ID = re.compile(r"[0-9a-f]{24}")


def new_id(micros: int) -> str:
    """Ids sort by their time of making, so lists need no other order."""
    return f"{micros:013x}{secrets.randbits(44):011x}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def partition(some_id: str) -> int:
    return int(some_id[-1], 16)


def prefix(part: int) -> str:
    # These tags fall 5, 5 and 6 to the primaries of an evenly split cluster of three.
    return f"roost:{{p{part}}}:"


def stream(kind: str, some_id: str) -> str:
    """The log of a `game` or a `ladder`, or of a game's `disputes`."""
    return f"{prefix(partition(some_id))}{kind}:{some_id}"


def everywhere(kind: str) -> str:
    """A pattern for one kind of key, in all partitions."""
    return f"roost:{{p*}}:{kind}:*"


def summary(some_id: str) -> str:
    return f"{prefix(partition(some_id))}summary:{some_id}"


def index(part: int, name: str) -> str:
    return f"{prefix(part)}index:{name}"


def due(part: int, queue: str) -> str:
    return f"{prefix(part)}due:{queue}"


def rematch(game_id: str) -> str:
    return f"{prefix(partition(game_id))}rematch:{game_id}"


def probe(part: int) -> tuple[str, str]:
    """Two keys that never exist."""
    return f"{prefix(part)}probe:from", f"{prefix(part)}probe:to"


def player(player_id: str) -> str:
    return f"roost:player:{player_id}"


def claim(digest: bytes) -> str:
    return f"roost:claim:{digest.hex()}"


def counter(name: str, who: str, window: int) -> str:
    return f"roost:count:{name}:{who}:{window}"


def game_channel(game_id: str) -> str:
    return f"roost:game:{game_id}"


def player_channel(player_id: str) -> str:
    return f"roost:turn:{player_id}"


def due_channel(queue: str) -> str:
    return f"roost:due:{queue}"


def worker_alive(queue: str, host: str) -> str:
    return f"roost:alive:{queue}:{host}"


def rq_queue(queue: str) -> str:
    return f"roost-{queue}"
