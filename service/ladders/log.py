"""Loading a ladder, and appending to it."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import orjson

from domain.errors import RuleViolation
from service.ladders.ladder import Ladder
from service.ladders.records import Opened, Record
from service.ladders.standings import summary
from service.store import due, journal, keys, listings, streams
from service.store.database import Command, Unavailable
from service.store.journal import Head
from service.tables.viewing import check_seq
from service.wiring import Service

_ATTEMPTS = 50


def load(service: Service, ladder_id: str) -> Ladder:
    ladder = service.ladders.get(ladder_id)
    known = ladder.head if ladder else Head(1)
    found: list[tuple[Head, Any]] = []
    if keys.is_id(ladder_id):
        found = journal.read(service.db, keys.stream("ladder", ladder_id), known.seq)
    if ladder and (not found or found[0][0] != known):
        service.ladders.drop(ladder_id)
        return load(service, ladder_id)
    if not found:
        raise RuleViolation("not_found", "no such ladder; GET /v1/ladders lists them")
    ladder = ladder or Ladder(found[0][1], found[0][1]["at"], found[0][0])
    for head, record in found:
        if head.seq > ladder.head.seq:
            ladder.apply(record, record["at"], head)
    service.ladders.put(ladder_id, ladder, ladder.head.seq)
    return ladder


def create(service: Service, opened: Opened) -> None:
    """Nothing happens if a ladder of that id exists."""
    now = service.clock.now()
    stream, unborn = keys.stream("ladder", opened["id"]), Ladder(opened, now, Head())
    journal.append(service.db, stream, Head(), [opened], now, derived(service, unborn))


def amend(service: Service, ladder_id: str, decide: Callable[[Ladder], Sequence[Record]]) -> Ladder:
    """Append what `decide` gives. Each append makes the ladder due, for a worker to follow up."""
    for _ in range(_ATTEMPTS):
        ladder = load(service, ladder_id)
        head, records = ladder.head, decide(ladder)
        if not records:
            return ladder
        stream, now = keys.stream("ladder", ladder_id), service.clock.now()
        if journal.append(service.db, stream, head, records, now, _due_now(service, ladder_id)):
            ladder = load(service, ladder_id)
            write_derived(service, ladder, listed(ladder))
            return ladder
    raise Unavailable("this ladder changes too fast")


def write_derived(service: Service, ladder: Ladder, commands: Sequence[Command]) -> bool:
    stream = keys.stream("ladder", ladder.terms["id"])
    return streams.write(service.db, stream, ladder.head.hash, commands)


def derived(service: Service, ladder: Ladder) -> list[Command]:
    return listed(ladder) + _due_now(service, ladder.terms["id"])


def indexes(ladder: Ladder) -> set[str]:
    running = [listings.own("ladders", ladder.terms["creator"])] * (ladder.status == "running")
    return {listings.LADDERS, *running}


def listed(ladder: Ladder) -> list[Command]:
    ladder_id, now = ladder.terms["id"], indexes(ladder)
    stale = {listings.own("ladders", ladder.terms["creator"])} - now
    return [
        *listings.relist(ladder_id, stale, now),
        ("SET", keys.summary(ladder_id), orjson.dumps(summary(ladder))),
    ]


def records_page(
    service: Service, ladder_id: str, after: int, limit: int
) -> tuple[list[Record], int | None]:
    newest = load(service, ladder_id).head.seq
    check_seq("after", after, newest)
    found = journal.read(service.db, keys.stream("ladder", ladder_id), after + 1, limit)
    records = [cast(Record, {"seq": head.seq, **record}) for head, record in found]
    return records, after + limit if after + limit < newest else None


def _due_now(service: Service, ladder_id: str) -> list[Command]:
    now = service.clock.ms()
    return due.set_due("ladders", due.item("ladder", ladder_id), now, now)
