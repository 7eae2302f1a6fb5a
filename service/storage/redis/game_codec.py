"""How a game's events are laid out in the entries of its stream."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import orjson

from domain.errors import TooNew
from service.common.offload import with_pauses
from service.errors import CorruptLog, StoreUnavailable
from service.storage.game_log import EntryKeys, GameLog, Secrets, StoredEvent
from service.storage.redis.connection import RedisCommand
from service.storage.redis.streams import StreamEntry


def append_commands(
    stream: str, events: Sequence[StoredEvent], secrets: Secrets | None = None
) -> list[RedisCommand]:
    """Return the commands that append these events. A new game's `secrets` go with the first."""
    commands: list[RedisCommand] = []
    for event in events:
        fields = [b"hash", event.hash, b"event", event.content]
        if secrets and event.seq == 1:
            hidden: dict[str, object] = {"seed": secrets.seed.hex(), "invite": secrets.invite}
            if secrets.entry_keys:
                hidden["entry_keys"] = secrets.entry_keys._asdict()
            fields += b"secrets", orjson.dumps(hidden)
        if event.signed:
            fields += b"signed", event.signed
        if event.stamp:
            fields += b"stamp", event.stamp
        if event.declined_by is not None:
            fields += b"declined_by", b"%d" % event.declined_by
        commands.append(("XADD", stream, f"{event.seq}-0", *fields))
    return commands


def event_of(entry: StreamEntry) -> StoredEvent:
    seq, fields = entry
    others = dict(zip(fields[4::2], fields[5::2], strict=True))
    stamp, signed = others.get(b"stamp"), others.get(b"signed")
    declined_by = int(others[b"declined_by"]) if b"declined_by" in others else None
    return StoredEvent(seq, fields[1], fields[3], stamp, signed, declined_by)


def secrets_of(first: StreamEntry) -> Secrets:
    hidden = orjson.loads(first.fields[5])
    entry_keys = EntryKeys(**hidden["entry_keys"]) if "entry_keys" in hidden else None
    return Secrets(bytes.fromhex(hidden["seed"]), hidden["invite"], entry_keys)


def log_of(entries: Sequence[StreamEntry]) -> GameLog:
    """Fold a whole stream."""
    log = GameLog(event_of(entries[0]), secrets_of(entries[0]))
    log.extend(map(event_of, with_pauses(entries)))
    return log


@contextmanager
def reporting_damage(game_id: str) -> Iterator[None]:
    """Turn the errors of reading and folding a damaged log into `CorruptLog`."""
    try:
        yield
    except (TooNew, StoreUnavailable):
        raise
    except Exception as error:
        cause = type(error).__name__
        raise CorruptLog(f"the stored log of game {game_id} is damaged ({cause})") from None
