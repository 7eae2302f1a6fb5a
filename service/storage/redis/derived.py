"""The commands that write what derives from a log: indexes, the feed and notifications."""

from collections.abc import Iterable

from domain.ladders.state import Ladder
from domain.ladders.views import summary as ladder_summary
from domain.log.timestamps import Timestamp, to_millis
from domain.names import player_id
from domain.table.policies import policy_of
from domain.table.state import Table
from domain.table.views import Summary
from domain.table.views import summary as game_summary
from service.storage.feed_entries import StoredEntry, pack
from service.storage.redis import due_sets, indexes, keys, streams
from service.storage.redis.connection import RedisCommand
from service.storage.tasks import Task


def index_game(before: Table | None, after: Table) -> list[RedisCommand]:
    """Return the commands that bring a game's indexes and summary from `before` to `after`."""
    if before and before.status == after.status == "running":
        return []  # nothing that lists show changes while a game runs
    old, shown = _indexes_of(game_summary(before)) if before else set(), game_summary(after)
    return [
        *indexes.move(after.id, old, _indexes_of(shown)),
        indexes.set_summary(after.id, shown),
        *_await_archiving(shown, after.at),
    ]


def backfill_game(game: Summary) -> list[RedisCommand]:
    """Return the commands that add a game's entries of the kinds that release 1.0 lacked."""
    private = indexes.move(game["id"], set(), _private_indexes(game))
    return private + _await_archiving(game, game["created_at"])  # a summary has no time of ending


def forget_game(game: Summary) -> list[RedisCommand]:
    """Return the commands that remove a finished game's entries, once it is in the archive."""
    task = Task("archive", "game", game["id"])
    return [
        *indexes.move(game["id"], _indexes_of(game), set()),
        ("DEL", keys.summary(game["id"])),
        ("DEL", keys.audited(game["id"])),
        ("ZREM", due_sets.key_of(task), task.name),
    ]


def announce_game(table: Table) -> list[RedisCommand]:
    """Return the commands that wake a game's spectators, and the players whom it concerns."""
    commands: list[RedisCommand] = [("PUBLISH", keys.game_channel(table.id), table.seq)]
    for number, seat in enumerate(table.seats):
        has_news = seat.kind == "player" and (table.result or number in table.wait.seats)
        must_join = seat.kind == "reserved" and table.policy.must_join
        if seat.name and (has_news or must_join):
            commands.append(("PUBLISH", keys.player_channel(player_id(seat.name)), table.id))
    return commands


def announce_creation(table: Table) -> list[RedisCommand]:
    """Return the command that tells a new table's creator, who then listens to the table itself."""
    creator = table.created["creator"]
    return [("PUBLISH", keys.host_channel(player_id(creator)), table.id)] if creator else []


def add_to_feed(entries: Iterable[StoredEntry]) -> list[RedisCommand]:
    """Return the commands that append entries to the feed, and wake those who may read them."""
    commands: list[RedisCommand] = []
    for entry in entries:
        part, players = keys.partition(entry.game["id"]), entry.player_ids()
        own_feeds = [keys.player_feed(part, player) for player in players]
        commands += streams.link(
            keys.feed(part), to_millis(entry.at) * 1000, pack(entry), own_feeds
        )
        readers = [*players, None] if entry.is_public else players
        commands += [("PUBLISH", keys.feed_channel(reader), "new") for reader in readers]
    return commands


def if_unfinished(game_id: str) -> RedisCommand:
    """Return the condition that a game has not just ended, for a write to another log."""
    task = Task("archive", "game", game_id)
    return streams.at_most(due_sets.key_of(task), task.name, 0)


def index_ladder(ladder: Ladder) -> list[RedisCommand]:
    """Return the commands that bring a ladder's indexes and summary up to date."""
    creator = ladder.terms["creator"]
    running, past = (keys.player_index(role, creator) for role in ("ladders", "past-ladders"))
    public = set() if ladder.terms["private"] else {keys.LADDER_INDEX}
    if ladder.status == "running":
        moves = indexes.move(ladder.id, set(), {running, *public})
    else:
        moves = indexes.move(ladder.id, {running}, {past, *public})
    return [*moves, indexes.set_summary(ladder.id, ladder_summary(ladder))]


def _await_archiving(game: Summary, ended: Timestamp) -> list[RedisCommand]:
    """The schedule adds --archive-after to this time, so a change of it applies to every game."""
    task = Task("archive", "game", game["id"])
    return [("ZADD", due_sets.key_of(task), to_millis(ended), task.name)] if game["result"] else []


def _indexes_of(game: Summary) -> set[str]:
    names = _private_indexes(game)
    # A private ladder's games are listed only for those who ask by that ladder's id.
    for ladder in {None, game["ladder"]} - ({None} if game["options"]["private"] else set()):
        for player in [None, *(seat["name"] for seat in game["seats"] if seat["name"])]:
            names.add(keys.game_index(game["game"], game["status"], player, ladder))
    if not game["result"]:
        if game["creator"]:
            names.add(keys.player_index("hosted", game["creator"]))
        for seat in game["seats"]:
            if seat["name"] and seat["kind"] != "bot":
                is_bound = seat["kind"] == "player" or policy_of(game).must_join
                role = "seated" if is_bound else "invited"
                names.add(keys.player_index(role, seat["name"]))
    return names


def _private_indexes(game: Summary) -> set[str]:
    seats = game["seats"] if game["options"]["private"] else []
    return {
        keys.player_index("private", seat["name"])
        for seat in seats
        if seat["name"] and seat["kind"] != "bot"
    }
