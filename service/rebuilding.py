"""Making every derived key again from the logs. It is safe beside a running service."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from redis.exceptions import ResponseError

from domain.errors import RuleViolation
from domain.table.state import Table
from service.disputes.docket import Docket
from service.ladders import log as ladders
from service.ladders.ladder import Ladder
from service.store import derived, keys, listings, streams
from service.store.database import Command, Unavailable, pages, scan
from service.store.due import QUEUES
from service.store.game_logs import CorruptLog
from service.wiring import Service


@dataclass
class Rebuilt:
    games: int = 0
    ladders: list[Ladder] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def rebuild(service: Service, track: Callable[[list[str]], Iterable[str]] = iter) -> Rebuilt:
    """`track` wraps the ids of the games, to show progress."""
    rebuilt, by_id = Rebuilt(), dict[str, Ladder]()
    for ladder_id in _ids(service, "ladder"):
        with _noting_damage(rebuilt, f"log of ladder {ladder_id}"):
            by_id[ladder_id] = ladders.load(service, ladder_id)
    ids = sorted(_ids(service, "game"), key=keys.partition)
    sizes, games = Counter(map(keys.partition, ids)), iter(track(ids))
    # A partition at a time, as all of a large store's lists would not fit in memory.
    for part in keys.PARTITIONS:
        places = _places_of_ids(service, part)
        for ladder_id in (some_id for some_id in by_id if keys.partition(some_id) == part):
            by_id[ladder_id] = _rebuild_ladder(service, ladder_id, places.pop(ladder_id, []))
        for game_id in islice(games, sizes[part]):
            with _noting_damage(rebuilt, f"log of game {game_id}"):
                table = _rebuild_game(service, game_id, places.pop(game_id, []), by_id)
                rebuilt.problems += _disagreements(table, by_id)
                rebuilt.games += 1
        for orphan, removals in places.items():
            if not service.db.call("EXISTS", keys.stream("ladder", orphan)):
                streams.write(service.db, keys.stream("game", orphan), b"", removals)
    next(games, None)  # lets `track` finish
    for game_id in _ids(service, "disputes"):
        with _noting_damage(rebuilt, f"log of disputes over game {game_id}"):
            while not Docket(service, game_id).append(service, []):
                continue
    rebuilt.ladders = list(by_id.values())
    return rebuilt


@contextmanager
def _noting_damage(rebuilt: Rebuilt, what: str) -> Iterator[None]:
    """One damaged log must not keep the others from being rebuilt."""
    try:
        yield
    except Unavailable:
        raise
    except CorruptLog as error:
        rebuilt.problems.append(str(error))
    except (LookupError, TypeError, ValueError, AssertionError, RuleViolation, ResponseError):
        rebuilt.problems.append(f"the stored {what} is damaged")


def _ids(service: Service, kind: str) -> list[str]:
    found = {key.rpartition(":")[2] for key in scan(service.db, keys.everywhere(kind))}
    return sorted(filter(keys.is_id, found))


def _places_of_ids(service: Service, part: int) -> dict[str, list[Command]]:
    """By id, the commands that take it out of every index and due set that has it now."""
    places: defaultdict[str, list[Command]] = defaultdict(list)
    indexes = set(scan(service.db, keys.index(part, "*")))
    for key in (*indexes, *(keys.due(part, queue) for queue in QUEUES)):
        for member in _members(service, key):
            some_id = member.decode(errors="replace").rpartition(":")[2]
            if not (keys.is_id(some_id) and keys.partition(some_id) == part):
                service.db.call("ZREM", key, member)
            # A docket changes under another head than its game's, and mends its own keys.
            elif not member.startswith(b"disputes:") and ":index:disputed:" not in key:
                places[some_id].append(("ZREM", key, member))
    return places


def _members(service: Service, key: str) -> Iterator[bytes]:
    """In pages: one reply with a whole index would stall the store."""
    for page in pages(service.db, ("ZSCAN", key), "COUNT", 2000):
        yield from page[::2]


def _replacing(removals: list[Command], commands: list[Command]) -> list[Command]:
    """What is to stay is not taken out: in a migrating slot, a key once emptied is out of reach."""
    kept = {(c[1], str(c[-1]).encode()) for c in commands if c[0] == "ZADD"}
    return commands + [removal for removal in removals if removal[1:] not in kept]


def _rebuild_ladder(service: Service, ladder_id: str, removals: list[Command]) -> Ladder:
    while True:
        ladder = ladders.load(service, ladder_id)
        commands = _replacing(removals, ladders.derived(service, ladder))
        if ladders.write_derived(service, ladder, commands):
            return ladder


def _rebuild_game(
    service: Service, game_id: str, removals: list[Command], by_id: dict[str, Ladder]
) -> Table:
    while log := service.games.load(game_id):
        table = log.table
        ladder = by_id.get(table.created["ladder"] or "")
        commands = listings.relist(game_id, set(), derived.indexes(table))
        commands += [derived.summarise(table), *derived.schedule_clock(table)]
        if not (ladder and game_id in ladder.results):
            commands += derived.schedule_bots(table)
        if earlier := table.created["rematch_of"]:
            service.db.call("SET", keys.rematch(earlier), game_id, "NX")
        if service.games.write_derived(table, _replacing(removals, commands)):
            return table
    raise CorruptLog(f"the stored log of game {game_id} is empty")


def _disagreements(table: Table, by_id: dict[str, Ladder]) -> list[str]:
    ladder = by_id.get(table.created["ladder"] or "")
    rated = ladder.results.get(table.id) if ladder else None
    logged = [seat.name for seat in table.seats], table.result and table.result["ranks"]
    if rated and (rated.seats, rated.ranks) != logged:
        return [f"game {table.id} was rated otherwise than its own log says"]
    return []
