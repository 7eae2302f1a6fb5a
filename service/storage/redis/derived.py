"""The commands that write what derives from a log: indexes, summaries and notifications."""

from domain.ladders.state import Ladder
from domain.ladders.views import summary as ladder_summary
from domain.table.state import Table
from domain.table.views import summary as game_summary
from service.storage.ids import player_id
from service.storage.redis import indexes, keys
from service.storage.redis.connection import Command


def index_game(before: Table | None, after: Table) -> list[Command]:
    """Return the commands that bring a game's indexes and summary from `before` to `after`."""
    if before and before.status == after.status == "running":
        return []  # nothing that lists show changes while a game runs
    old = _indexes_of(before) if before else set()
    return [
        *indexes.move(after.id, old, _indexes_of(after)),
        indexes.set_summary(after.id, game_summary(after)),
    ]


def announce_game(table: Table) -> list[Command]:
    """Return the commands that wake a game's spectators, and the players whom it concerns."""
    commands: list[Command] = [("PUBLISH", keys.game_channel(table.id), table.seq)]
    for number, seat in enumerate(table.seats):
        if seat.kind == "player" and seat.name and (table.result or number in table.wait.seats):
            commands.append(("PUBLISH", keys.player_channel(player_id(seat.name)), table.id))
    return commands


def index_ladder(ladder: Ladder) -> list[Command]:
    """Return the commands that bring a ladder's indexes and summary up to date."""
    of_creator = {keys.player_index("ladders", ladder.terms["creator"])}
    if ladder.status == "running":
        moves = indexes.move(ladder.id, set(), {keys.LADDER_INDEX, *of_creator})
    else:
        moves = indexes.move(ladder.id, of_creator, {keys.LADDER_INDEX})
    return [*moves, indexes.set_summary(ladder.id, ladder_summary(ladder))]


def _indexes_of(table: Table) -> set[str]:
    created, names = table.created, set()
    if not table.options["private"]:
        for player in [None, *(seat.name for seat in table.seats if seat.name)]:
            for ladder in {None, created["ladder"]}:
                names.add(keys.game_index(created["game"], table.status, player, ladder))
    if not table.result:
        if created["creator"]:
            names.add(keys.player_index("hosted", created["creator"]))
        for seat in table.seats:
            if seat.name and seat.kind != "bot":
                role = "seated" if seat.kind == "player" else "invited"
                names.add(keys.player_index(role, seat.name))
    return names
