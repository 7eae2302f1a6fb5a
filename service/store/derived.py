"""All that follows from a game's log: its lists, its summary, its due work, and whom to wake."""

import orjson

from domain.bots import SLOW_BOTS
from domain.log.timestamps import to_millis
from domain.table.referee import EXPIRY_MS
from domain.table.state import Table
from domain.table.views import summary
from service.names import id_of
from service.store import due, keys, listings
from service.store.database import Command
from service.store.due import Queue


def changes(before: Table | None, after: Table) -> list[Command]:
    """The commands that go with an append."""
    commands = schedule_clock(after) + schedule_bots(after)
    # Nothing that lists show changes while a game runs.
    if not (before and before.status == after.status == "running"):
        commands += listings.relist(after.id, indexes(before) if before else set(), indexes(after))
        commands.append(summarise(after))
    commands.append(("PUBLISH", keys.game_channel(after.id), after.seq))
    for number, seat in enumerate(after.seats):
        if seat.kind == "player" and seat.name and (after.result or number in after.wait.seats):
            commands.append(("PUBLISH", keys.player_channel(id_of(seat.name)), after.id))
    return commands


def summarise(table: Table) -> Command:
    return ("SET", keys.summary(table.id), orjson.dumps(summary(table)))


def indexes(table: Table) -> set[str]:
    created, names = table.created, set()
    if not table.options["private"]:
        for player in [None, *(seat.name for seat in table.seats if seat.name)]:
            for ladder in {None, created["ladder"]}:
                names.add(listings.games(created["game"], table.status, player, ladder))
    if not table.result:
        if created["creator"]:
            names.add(listings.own("hosted", created["creator"]))
        for seat in table.seats:
            if seat.name and seat.kind != "bot":
                names.add(listings.own("seated" if seat.kind == "player" else "invited", seat.name))
    return names


def schedule_clock(table: Table) -> list[Command]:
    now, deadline = to_millis(table.at), table.deadline
    at = None if table.result else to_millis(deadline) if deadline else now + EXPIRY_MS
    return due.set_due("clocks", due.item("game", table.id), at, now)


def schedule_bots(table: Table) -> list[Command]:
    """A finished ladder game stays due until its ladder has recorded it."""
    queue = bot_queue(table)
    if queue is None:
        return []
    now = to_millis(table.at)
    at = now if table.result and table.created["ladder"] else bots_due(table)
    return due.set_due(queue, due.item("game", table.id), at, now)


def bot_queue(table: Table) -> Queue | None:
    if table.created["ladder"]:
        return "ladders"
    bots = [seat.name for seat in table.seats if seat.kind == "bot"]
    if not bots:
        return None
    return "bots" if SLOW_BOTS.isdisjoint(bots) else "search"


def bots_due(table: Table) -> int | None:
    if not table.awaited("bot"):
        return None
    delay: int = table.options["bot_delay_ms"]
    return to_millis(table.wait.began) + delay
