"""The statements that read the archive."""

from collections.abc import Sequence
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, FromClause, bindparam, exists, func, select

from domain.table.views import Summary
from service.storage.archived_log import ArchivedLog
from service.storage.game_search import GameSearch, Participation
from service.storage.sql.tables import games, logs, records, replaced_logs, seats
from service.storage.win_counts import WinCounts, WinCountsByLadder

_IDS_A_STATEMENT = 500

_LOG = select(logs.c.head, logs.c.audited, logs.c.entries).where(logs.c.id == bindparam("id"))
_HEAD = select(logs.c.head).where(logs.c.id == bindparam("id"))
_COUNTS = "played", "won", "shared", "lost"
_RECORDS = select(*records.c["game", "ladder", *_COUNTS]).where(
    records.c.player == bindparam("player")
)
_NEGATED_SEATS = select(seats.c.game, seats.c.ladder, *(-seats.c[it] for it in _COUNTS)).where(
    seats.c.player == bindparam("player"), seats.c.id.in_(bindparam("ids")), ~seats.c.private
)
_FEW_GAMES = select(func.count()).select_from(
    select(seats.c.id).where(seats.c.player == bindparam("player")).limit(1000).subquery()
)


def log(connection: Connection, game_id: str) -> ArchivedLog | None:
    row = connection.execute(_LOG, {"id": game_id}).first()
    return ArchivedLog(*row) if row else None


def head(connection: Connection, game_id: str) -> bytes | None:
    found: bytes | None = connection.scalar(_HEAD, {"id": game_id})
    return found


def replaced_logs_of(connection: Connection, game_id: str) -> list[bytes]:
    statement = select(replaced_logs.c.entries).where(replaced_logs.c.id == game_id)
    return list(connection.scalars(statement))


def newest_id(connection: Connection) -> str | None:
    found: str | None = connection.scalar(select(func.max(logs.c.id)))
    return found


def ids_after(connection: Connection, last: str, most: int) -> list[str]:
    statement = select(logs.c.id).where(logs.c.id > last).order_by(logs.c.id).limit(most)
    return list(connection.scalars(statement))


def ladders_after(connection: Connection, last: str, most: int) -> dict[str, str]:
    """Return the ladder of each of the next listed games, by id. It is empty outside ladders."""
    statement = select(games.c.id, games.c.ladder).where(games.c.id > last).order_by(games.c.id)
    return dict(connection.execute(statement.limit(most)).all())


def rematch_id(connection: Connection, game_id: str) -> str | None:
    statement = select(func.min(games.c.id)).where(games.c.rematch_of == game_id)
    found: str | None = connection.scalar(statement)
    return found


def matching(
    connection: Connection, search: GameSearch, before: str | None, most: int
) -> list[Summary]:
    """Return the newest matches. This and `GameSearch.matches` must agree."""
    conditions = search.conditions()
    if len(conditions) > 1 and search.ladder is None:
        # Walk through the games of the player who has the fewest.
        conditions.sort(key=lambda it: connection.scalar(_FEW_GAMES, {"player": it.player}) or 0)
    source = seats if conditions else games
    low, high = search.id_range(before)
    wanted: list[ColumnElement[bool]] = [source.c.id >= low, source.c.id < high]
    if conditions:
        wanted += _had_part(seats, *conditions[0])
    for condition in conditions[1:]:
        other = seats.alias()
        wanted.append(exists().where(other.c.id == seats.c.id, *_had_part(other, *condition)))
    if not search.takes_private:
        wanted.append(~source.c.private)
    if len(search.games) == 1 and search.ladder is None:
        wanted.append(source.c.game == search.games[0])
    elif search.games:
        # As an expression, so that SQLite does not choose the index by kind and then sort.
        wanted.append(source.c.game.concat("").in_(search.games))
    if search.ladder is not None:
        wanted.append(source.c.ladder == search.ladder)
    if search.since is not None:
        wanted.append(source.c.at >= search.since)
    if search.until is not None:
        wanted.append(source.c.at < search.until)
    page = select(source.c.id).where(*wanted).order_by(source.c.id.desc()).limit(most).subquery()
    statement = select(games.c.summary).join(page, page.c.id == games.c.id)
    return list(map(orjson.loads, connection.scalars(statement.order_by(page.c.id.desc()))))


def records_of(connection: Connection, player: str, without: Sequence[str]) -> WinCountsByLadder:
    """Return a player's records, leaving out the games of these ids."""
    rows = list(connection.execute(_RECORDS, {"player": player}))
    for start in range(0, len(without), _IDS_A_STATEMENT):
        some = without[start : start + _IDS_A_STATEMENT]
        rows += connection.execute(_NEGATED_SEATS, {"player": player, "ids": some})
    found: WinCountsByLadder = {}
    for game, ladder, *counts in rows:
        found.setdefault((game, ladder or None), WinCounts()).add(WinCounts(*counts))
    return found


def _had_part(rows: FromClause, player: str, least: Participation) -> list[ColumnElement[Any]]:
    bounds = [rows.c[name] >= int(value) for name, value in least._asdict().items() if value]
    return [rows.c.player == player, *bounds]
