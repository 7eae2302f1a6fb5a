"""The statements that write the archive. They run one writer at a time, and are safe to repeat."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

import orjson
from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from domain.table.views import Summary
from service.storage.archived_log import ArchivedLog
from service.storage.game_search import participations, search_time
from service.storage.sql import reads
from service.storage.sql.tables import games, logs, records, replaced_logs, seats
from service.storage.win_counts import WinCounts

Row = dict[str, Any]

_COUNTS = [field.name for field in fields(WinCounts)]
_RECORD_KEY = "player", "game", "ladder"
_DELETE_EMPTY_RECORD = delete(records).where(
    *(records.c[name] == bindparam(name) for name in _RECORD_KEY),
    ~exists().where(~seats.c.private, *(seats.c[name] == bindparam(name) for name in _RECORD_KEY)),
)
_DELETE_SEAT = delete(seats).where(
    seats.c.player == bindparam("player"), seats.c.id == bindparam("id")
)


def put(connection: Connection, game: Summary, log: ArchivedLog, now: int) -> int:
    """Store a game, and return the time at which this log was first written.

    Another log under its id, as a restore can leave, is set aside and kept. A repeat writes the
    game's entries in lists again: a commit that changes nothing would not wait for the disk or for
    a standby, and the first commit may never have reached them.
    """
    game_id = game["id"]
    is_game = logs.c.id == game_id
    if earlier := reads.log(connection, game_id):
        unlist(connection, [game_id])
    if earlier and earlier != log:
        connection.execute(insert(replaced_logs), {"id": game_id, "entries": earlier.entries})
        connection.execute(delete(logs).where(is_game))
    written_at = now
    if earlier == log:
        written_at = connection.execute(select(logs.c.written_at).where(is_game)).scalar_one()
    else:
        connection.execute(insert(logs), {"id": game_id, **log._asdict(), "written_at": now})
    connection.execute(insert(games), game_row(game))
    for seat in seat_rows(game):
        connection.execute(insert(seats), seat)
        _count(connection, seat, 1)
    return written_at


def unlist(connection: Connection, game_ids: Sequence[str]) -> None:
    """Take games out of all lists and records. Their logs stay."""
    removal = delete(games).where(games.c.id.in_(game_ids)).returning(games.c.summary)
    for summary in connection.scalars(removal).all():
        for seat in seat_rows(orjson.loads(summary)):
            if connection.execute(_DELETE_SEAT, seat).rowcount:
                _count(connection, seat, -1)
                connection.execute(_DELETE_EMPTY_RECORD, seat)


def reindex(connection: Connection, summaries: Sequence[Summary]) -> None:
    """Write these games' rows in `games` and `seats` again. `recount` must follow."""
    if not summaries:
        return
    connection.execute(delete(games).where(games.c.id.in_([game["id"] for game in summaries])))
    connection.execute(insert(games), list(map(game_row, summaries)))
    if rows := [row for game in summaries for row in seat_rows(game)]:
        connection.execute(_DELETE_SEAT, rows)
        connection.execute(insert(seats), rows)


def recount(connection: Connection) -> None:
    """Make `records` again from `seats`."""
    key = [seats.c[name] for name in _RECORD_KEY]
    sums = select(*key, *(func.sum(seats.c[name]) for name in _COUNTS))
    connection.execute(delete(records))
    connection.execute(
        insert(records).from_select(
            [*_RECORD_KEY, *_COUNTS], sums.where(~seats.c.private).group_by(*key)
        )
    )


def game_row(game: Summary) -> Row:
    return {
        **_shared_columns(game),
        "rematch_of": game["rematch_of"],
        "summary": orjson.dumps(game),
    }


def seat_rows(game: Summary) -> list[Row]:
    return [
        {"player": player, "seats": part.seats}
        | _shared_columns(game)
        | asdict(WinCounts.of(game, part))
        for player, part in participations(game).items()
    ]


def _shared_columns(game: Summary) -> Row:
    return {
        "id": game["id"],
        "game": game["game"],
        "ladder": game["ladder"] or "",
        "private": game["options"]["private"],
        "at": search_time(game),
    }


def _count(connection: Connection, seat: Row, sign: int) -> None:
    """Add a row of `seats` to its player's record, or take it off."""
    if seat["private"]:
        return
    is_record = [records.c[name] == seat[name] for name in _RECORD_KEY]
    sums = {name: records.c[name] + sign * seat[name] for name in _COUNTS}
    if not connection.execute(update(records).where(*is_record).values(sums)).rowcount and sign > 0:
        connection.execute(insert(records), {name: seat[name] for name in (*_RECORD_KEY, *_COUNTS)})
