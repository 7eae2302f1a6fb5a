"""Making every derived key again from the logs. It is safe beside a running service."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from domain.table import Table
from service.disputes.docket import Docket
from service.ladders import log as ladders
from service.ladders.ladder import Ladder
from service.store import derived, keys, listings, streams
from service.store.database import Command, scan
from service.store.game_logs import CorruptLog
from service.wiring import Service


@dataclass
class Rebuilt:
    games: int = 0
    ladders: list[Ladder] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def rebuild(service: Service, track: Callable[[list[str]], Iterable[str]] = iter) -> Rebuilt:
    """`track` wraps the ids of the games, to show progress."""
    rebuilt = Rebuilt()
    places = _places_of_ids(service)
    for ladder_id in _ids(service, "ladder"):
        try:
            rebuilt.ladders.append(_rebuild_ladder(service, ladder_id, places.pop(ladder_id, [])))
        except (KeyError, IndexError, TypeError, ValueError):
            rebuilt.problems.append(f"the stored log of ladder {ladder_id} is damaged")
    by_id = {ladder.terms["id"]: ladder for ladder in rebuilt.ladders}
    for game_id in track(_ids(service, "game")):
        try:
            table = _rebuild_game(service, game_id, places.pop(game_id, []), by_id)
            rebuilt.problems += _disagreements(table, by_id)
            rebuilt.games += 1
        except CorruptLog as error:
            rebuilt.problems.append(str(error))
    for game_id in _ids(service, "disputes"):
        while not Docket(service, game_id).append(service, []):
            continue
    for orphan, removals in places.items():
        if keys.is_id(orphan) and not service.db.call("EXISTS", keys.stream("ladder", orphan)):
            streams.write(service.db, keys.stream("game", orphan), b"", removals)
    return rebuilt


def _ids(service: Service, kind: str) -> list[str]:
    return sorted({key.rpartition(":")[2] for key in scan(service.db, keys.everywhere(kind))})


def _places_of_ids(service: Service) -> dict[str, list[Command]]:
    """By id, the commands that take it out of every index and due set that has it now."""
    places: defaultdict[str, list[Command]] = defaultdict(list)
    for key in {
        *scan(service.db, keys.everywhere("index")),
        *scan(service.db, keys.everywhere("due")),
    }:
        for member in service.db.call("ZRANGE", key, 0, -1):
            some_id = member.decode().rpartition(":")[2]
            if keys.is_id(some_id) and key.startswith(keys.prefix(keys.partition(some_id))):
                # A docket changes under another head than its game's, and mends its own keys.
                if not member.startswith(b"disputes:") and ":index:disputed:" not in key:
                    places[some_id].append(("ZREM", key, member))
            else:
                service.db.call("ZREM", key, member)
    return places


def _rebuild_ladder(service: Service, ladder_id: str, removals: list[Command]) -> Ladder:
    while True:
        ladder = ladders.load(service, ladder_id)
        if ladders.write_derived(service, ladder, removals + ladders.derived(service, ladder)):
            return ladder


def _rebuild_game(
    service: Service, game_id: str, removals: list[Command], by_id: dict[str, Ladder]
) -> Table:
    while log := service.games.load(game_id):
        table = log.table
        ladder = by_id.get(table.created["ladder"] or "")
        commands = removals + listings.relist(game_id, set(), derived.indexes(table))
        commands += [derived.summarise(table), *derived.schedule_clock(table)]
        if not (ladder and game_id in ladder.results):
            commands += derived.schedule_bots(table)
        if earlier := table.created["rematch_of"]:
            service.db.call("SET", keys.rematch(earlier), game_id, "NX")
        if service.games.write_derived(table, commands):
            return table
    raise CorruptLog(f"the stored log of game {game_id} is empty")


def _disagreements(table: Table, by_id: dict[str, Ladder]) -> list[str]:
    ladder = by_id.get(table.created["ladder"] or "")
    rated = ladder.results.get(table.id) if ladder else None
    logged = [seat.name for seat in table.seats], table.result and table.result["ranks"]
    if rated and (rated.seats, rated.ranks) != logged:
        return [f"game {table.id} was rated otherwise than its own log says"]
    return []
