"""The key layout. It is part of the stored format: a change needs a migration.

An id's last hex digit is its partition. All that one script touches shares that partition's hash
tag, and so one slot of a cluster. No user's text is ever part of a key.
"""

from domain.names import player_id

PARTITIONS = range(16)

FORMAT = "roost:format"
PUBLIC_KEYS = "roost:public-keys"
ADMIN_LOG = "roost:admin-log"
LOOKALIKES = "roost:lookalikes"
HEARTBEAT = "roost:{service}:pulse"
OUTAGES = "roost:{service}:outages"
LATENESS = "roost:{service}:lateness"
ATTENDED = "roost:attended"

HEARTBEAT_CHANNEL = "roost:pulse"
EVERYONE_CHANNEL = "roost:everyone"
MARKER_CHANNEL = "roost:marker"

# The names of indexes, which `index` turns into a key in each partition.
LADDER_INDEX = "ladders"
DISPUTED_INDEX = "disputed:all"
OPEN_DISPUTES_INDEX = "disputed:open"


def partition(some_id: str) -> int:
    return int(some_id[-1], 16)


def prefix(part: int) -> str:
    # These tags fall 5, 5 and 6 to the primaries of an evenly split cluster of three.
    return f"roost:{{p{part}}}:"


def stream(kind: str, some_id: str) -> str:
    """Name the log of a `game` or a `ladder`, or of a game's `disputes`."""
    return f"{prefix(partition(some_id))}{kind}:{some_id}"


def everywhere(kind: str) -> str:
    """Return a pattern for one kind of key, in all partitions."""
    return f"roost:{{p*}}:{kind}:*"


def summary(some_id: str) -> str:
    return f"{prefix(partition(some_id))}summary:{some_id}"


def index(part: int, name: str) -> str:
    return f"{prefix(part)}index:{name}"


def game_index(game: str, status: str, player: str | None, ladder: str | None) -> str:
    """Name an index of public games. Each filter has its own, so a page's cost is constant."""
    return f"games:{game}:{status}:{player_id(player) if player else ''}:{ladder or ''}"


def player_index(role: str, player: str) -> str:
    """Name an index of a player's unfinished or private games, or of their own ladders."""
    return f"{role}:{player_id(player)}"


def filer_index(player: str) -> str:
    """Name the index of the games that a player has disputed."""
    return f"disputed:by:{player_id(player)}"


def feed(part: int) -> str:
    return f"{prefix(part)}feed"


def player_feed(part: int, some_id: str) -> str:
    return f"{prefix(part)}feed:{some_id}"


def due(part: int, queue: str) -> str:
    return f"{prefix(part)}due:{queue}"


def ladder_secrets(ladder_id: str) -> str:
    return f"{prefix(partition(ladder_id))}ladder-secrets:{ladder_id}"


def ladder_state(ladder_id: str) -> str:
    return f"{prefix(partition(ladder_id))}ladder-state:{ladder_id}"


def submissions(ladder_id: str) -> str:
    return f"{prefix(partition(ladder_id))}submissions:{ladder_id}"


def submission_files(ladder_id: str) -> str:
    return f"{prefix(partition(ladder_id))}submission-files:{ladder_id}"


def runner(ladder_id: str) -> str:
    return f"{prefix(partition(ladder_id))}runner:{ladder_id}"


def faults(game_id: str) -> str:
    return f"{prefix(partition(game_id))}faults:{game_id}"


def rematch(game_id: str) -> str:
    return f"{prefix(partition(game_id))}rematch:{game_id}"


def quick_match(game: str) -> list[str]:
    """Name one kind of game's waiting player, its pairings, and the times of those."""
    return [f"roost:{{match}}:{part}:{game}" for part in ("waiter", "pairings", "ages")]


def audited(game_id: str) -> str:
    return f"{prefix(partition(game_id))}audited:{game_id}"


def analyses(game_id: str) -> str:
    """Name the hash of the analyses in a game's partition."""
    return f"{prefix(partition(game_id))}analyses"


def analysis_wanted(game_id: str) -> str:
    return f"{prefix(partition(game_id))}analysis-wanted:{game_id}"


def analysing(game_id: str) -> str:
    return f"{prefix(partition(game_id))}analysing:{game_id}"


def archive_mark(part: int) -> str:
    return f"{prefix(part)}archived:mark"


def last_archived(part: int) -> str:
    return f"{prefix(part)}archived:last"


def probe(part: int) -> tuple[str, str]:
    """Return two keys that never exist."""
    return f"{prefix(part)}probe:from", f"{prefix(part)}probe:to"


def replication_marker(tag: str) -> str:
    """Name a key that is written and deleted at once, in the slot of `tag`."""
    return f"roost:marker:{{{tag}}}"


def player(some_id: str) -> str:
    return f"roost:player:{some_id}"


def idempotency(digest: bytes) -> str:
    return f"roost:claim:{digest.hex()}"


def counter(name: str, who: str, window: int) -> str:
    return f"roost:count:{name}:{who}:{window}"


def game_channel(game_id: str) -> str:
    return f"roost:game:{game_id}"


def analysis_channel(game_id: str) -> str:
    return f"roost:analysis:{game_id}"


def player_channel(some_id: str) -> str:
    return f"roost:turn:{some_id}"


def host_channel(some_id: str) -> str:
    return f"roost:host:{some_id}"


def feed_channel(some_id: str | None) -> str:
    """Name the channel of a player's feed, or with None of the public one."""
    return f"roost:feed:{some_id or 'public'}"


def due_channel(queue: str) -> str:
    return f"roost:due:{queue}"


def worker_alive(queue: str, host: str) -> str:
    return f"roost:alive:{queue}:{host}"


def rq_queue(queue: str) -> str:
    return f"roost-{queue}"
