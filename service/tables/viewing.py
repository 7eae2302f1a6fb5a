"""Reading games: snapshots, events, lists and replays."""

from typing import Any, get_args

from domain.errors import RuleViolation, invalid
from domain.games.registry import GAMES
from domain.log.chain import Event
from domain.table.state import Status, Table
from domain.table.views import snapshot
from service.offload import in_background
from service.players import Player
from service.replays import replay_of
from service.store import keys, listings
from service.store.game_log import GameLog
from service.store.game_logs import CorruptLog
from service.tables.access import Visitor, open_game
from service.wiring import Service

_MOST_SEATS_SHOWN = 2000
_MOST_INVITATIONS_SHOWN = 50
"""Anyone can reserve a seat for anyone, so these are bounded apart from a player's own games."""


def picture(service: Service, log: GameLog, table: Table, visitor: Visitor) -> dict[str, Any]:
    """The visitor's snapshot of `table`, with the invite if it is theirs to hand out."""
    shown: dict[str, Any] = {**snapshot(table, visitor.viewer(table), service.clock.now())}
    if log.secrets.invite and visitor.player and visitor.player.name == table.created["creator"]:
        shown["invite"] = log.secrets.invite
    return shown


def events_page(
    service: Service, game_id: str, visitor: Visitor, after: int, limit: int
) -> tuple[list[Event], int | None]:
    log = open_game(service, game_id, visitor)
    table = log.table
    check_seq("after", after, table.seq)
    through = min(after + limit, table.seq)
    events = log.seen_by(visitor.viewer(table), after, through)
    return events, through if through < table.seq else None


def replay(service: Service, log: GameLog) -> dict[str, Any]:
    table = log.table
    if not table.result:
        detail = "a replay shows every card, so it is given only after the end; read /events now"
        raise RuleViolation("not_finished", detail)
    return dict(
        in_background(table.seq, lambda: replay_of(log.events(0, table.seq), service.signer))
    )


def games_page(
    service: Service,
    limit: int,
    cursor: str | None = None,
    game: str | None = None,
    status: str | None = None,
    player: str | None = None,
    ladder: str | None = None,
) -> tuple[list[Any], str | None]:
    check_cursor(cursor)
    if ladder is not None and not keys.is_id(ladder):
        return [], None
    names = [
        listings.games(each_game, each_status, player, ladder)
        for each_game in ([game] if game else GAMES)
        for each_status in ([status] if status else get_args(Status))
    ]
    return listings.page(service.db, names, limit, cursor)


def seated_in(service: Service, player: Player) -> list[str]:
    return listings.newest(service.db, [listings.own("seated", player.name)], _MOST_SEATS_SHOWN)


def unfinished_games(service: Service, player: Player) -> list[dict[str, Any]]:
    """Where the player sits or has a seat reserved, newest first. A damaged game is left out."""
    invited = [listings.own("invited", player.name)]
    ids = seated_in(service, player) + listings.newest(service.db, invited, _MOST_INVITATIONS_SHOWN)
    logs = (sound_log(service, game_id) for game_id in sorted(set(ids), reverse=True))
    pictures = (picture(service, log, log.table, Visitor(player)) for log in logs if log)
    return [shown for shown in pictures if not shown["result"]]


def hosted(service: Service, player: Player) -> list[Any]:
    return listings.page(
        service.db, [listings.own("hosted", player.name)], _MOST_SEATS_SHOWN, None
    )[0]


def sound_log(service: Service, game_id: str) -> GameLog | None:
    try:
        return service.games.load(game_id)
    except CorruptLog:
        return None


def check_seq(field: str, seq: int, newest: int) -> None:
    if seq > newest:
        raise invalid(field, f"the newest seq is {newest}; give that or less")


def check_cursor(cursor: str | None) -> None:
    if cursor is not None and not keys.is_id(cursor):
        raise invalid("cursor", "give the `next` of the page before, unchanged")
