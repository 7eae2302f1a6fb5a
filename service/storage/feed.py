"""Reading and trimming the server's feed. Entries are written by the appends that cause them.

Each partition has a stream of the entries of its games, so a game's entries are in order. An
entry's id, its place, is a time in microseconds. It also holds the place of the entry before it, by
which a reader can tell that it has missed nothing. A sorted set has the places of a player's own.
"""

import heapq
import math
import secrets
from collections.abc import Iterator
from typing import Any, NamedTuple

from service.common.usage import note_work
from service.storage.feed_entries import StoredEntry, unpack
from service.storage.redis import keys
from service.storage.redis.connection import Database, RedisCommand, Script, run_many

_READ_AT_ONCE = 32  # from each partition
_TRIMMED_AT_ONCE = 100
_WORK_OF_A_READ = 30

_TRIM = Script("""
require_right('ZREMRANGEBYSCORE', KEYS[1], 0, 0)
redis.call('XTRIM', KEYS[1], 'MINID', ARGV[1])
for i = 2, #KEYS do redis.call('ZREMRANGEBYSCORE', KEYS[i], 0, '(' .. ARGV[1]) end
""")


class Position(NamedTuple):
    """How far a reader has come: in each partition, the place of the last entry passed, or 0."""

    generation: int  # it changes when the operator has restored the store
    places: tuple[int, ...]


class Trimmed(Exception):
    """Entries that follow a position are no longer kept."""


class OtherHistory(Exception):
    """A position is not in this store's feed: it has gone back, or is another store's."""


class _Link(NamedTuple):
    """An entry as its stream has it."""

    place: int
    previous: int
    packed: bytes


class _Part(NamedTuple):
    """What was read from one partition. It has all that was asked for up to `through`."""

    links: list[_Link]
    through: int
    has_more: bool


class FeedRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def position_at(self, micros: int | None) -> Position:
        """Return the position before the entries from that time on, or with None after all."""
        commands = [_newest(part) for part in keys.PARTITIONS]
        if micros is not None:
            commands += [_after(part, max(micros, 0), 1) for part in keys.PARTITIONS]
        generation, *replies = self._db.batch([_GENERATION, *commands])
        places = [_place_of(newest) for newest in replies[: len(keys.PARTITIONS)]]
        for part, following in enumerate(replies[len(keys.PARTITIONS) :]):
            if following:
                places[part] = _links(following)[0].previous
        return Position(int(generation or 0), tuple(places))

    def after(
        self, position: Position, player: str | None
    ) -> Iterator[tuple[StoredEntry | None, Position]]:
        """Yield the entries after a position, oldest first, each with the position after it.

        With a `player`'s id, only their own. The last item has no entry, and the newest position.
        """
        while True:
            parts, places = self._read(position, player), list(position.places)
            # A partition that has more may have it before the other partitions' later entries.
            horizon = min((it.through for it in parts if it.has_more), default=math.inf)
            for number, part in enumerate(parts):
                if not part.links:
                    places[number] = part.through
            numbered = ([(link, n) for link in part.links] for n, part in enumerate(parts))
            for link, number in heapq.merge(*numbered):
                if link.place > horizon:
                    break
                is_last = link is parts[number].links[-1]
                places[number] = parts[number].through if is_last else link.place
                note_work(1)
                yield unpack(link.packed), position._replace(places=tuple(places))
            position = position._replace(places=tuple(places))
            if horizon == math.inf:
                yield None, position
                return

    def trim(self, micros: int) -> bool:
        """Delete some of the entries before that time. Return whether more may be left.

        A partition's newest entry stays, since the next one must name its place.
        """
        commands: list[RedisCommand] = []
        for part in keys.PARTITIONS:
            old = "XRANGE", keys.feed(part), "-", max(micros, 0), "COUNT", _TRIMMED_AT_ONCE
            commands += old, _newest(part)
        replies, calls = self._db.batch(commands), []
        for part, old_ones, newest in zip(
            keys.PARTITIONS, replies[::2], replies[1::2], strict=True
        ):
            if links := [link for link in _links(old_ones) if link.place < _place_of(newest)]:
                players = {each for link in links for each in unpack(link.packed).player_ids()}
                indexes = [keys.player_feed(part, each) for each in players]
                calls.append(([keys.feed(part), *indexes], [links[-1].place + 1]))
        run_many(self._db, _TRIM, calls)
        return any(len(old_ones) == _TRIMMED_AT_ONCE for old_ones in replies[::2])

    def end_all_cursors(self) -> None:
        """Begin a new generation. After a restore, a reader may lack entries that are lost."""
        self._db.call("HSET", keys.FORMAT, "feed", secrets.randbits(32))

    def _read(self, position: Position, player: str | None) -> list[_Part]:
        # The entry after a place is read last, so it shows whether any was trimmed meanwhile.
        commands = [_GENERATION]
        for part, place in enumerate(position.places):
            commands.append(_newest(part))
            if player:
                own = keys.player_feed(part, player), f"({place}", "+inf"
                commands.append(("ZRANGE", *own, "BYSCORE", "LIMIT", 0, _READ_AT_ONCE))
            commands.append(_after(part, place, 1 if player else _READ_AT_ONCE))
        note_work(_WORK_OF_A_READ)
        replies = iter(self._db.batch(commands))
        if int(next(replies) or 0) != position.generation:
            raise OtherHistory
        heads, own_places, found = [], [], []
        for _ in position.places:
            heads.append(_place_of(next(replies)))
            own_places.append(next(replies) if player else [])
            found.append(_links(next(replies)))
        for part, place in enumerate(position.places):
            if place != (found[part][0].previous if found[part] else heads[part]):
                raise self._why_missing(part, place)
        if player:
            found = self._fetch(own_places)
        return list(map(_part_of, found, heads))

    def _fetch(self, places: list[list[bytes]]) -> list[list[_Link]]:
        """Read the entries at these places of each partition."""
        commands = [
            ("XRANGE", keys.feed(part), place, place)
            for part, some in enumerate(places)
            for place in some
        ]
        replies = self._db.batch(commands)
        if not all(replies):
            raise Trimmed
        links = (_links(reply)[0] for reply in replies)
        return [[next(links) for _ in some] for some in places]

    def _why_missing(self, part: int, place: int) -> Exception:
        oldest = _links(self._db.call(*_after(part, 0, 1)))
        return Trimmed() if oldest and oldest[0].previous > place else OtherHistory()


_GENERATION: RedisCommand = ("HGET", keys.FORMAT, "feed")


def _newest(part: int) -> RedisCommand:
    return "XREVRANGE", keys.feed(part), "+", "-", "COUNT", 1


def _after(part: int, place: int, count: int) -> RedisCommand:
    return "XRANGE", keys.feed(part), f"{place}-1", "+", "COUNT", count


def _links(reply: Any) -> list[_Link]:
    return [_Link(int(some_id[:-2]), int(fields[1]), fields[3]) for some_id, fields in reply]


def _place_of(reply: Any) -> int:
    return _links(reply)[0].place if reply else 0


def _part_of(links: list[_Link], head: int) -> _Part:
    last, has_more = links[-1].place if links else 0, len(links) == _READ_AT_ONCE
    return _Part(links, last if has_more else max(last, head), has_more)
