"""Reading games: snapshots, events, lists and replays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from domain.games.interface import Game
from domain.log.chain import Event
from domain.log.seat_keys import bound_key
from domain.table.state import Table
from domain.table.views import Summary, snapshot
from service.common.checks import check_seq
from service.common.offload import in_background
from service.errors import RequestError
from service.games.access import is_member, must_join_by, require_access
from service.games.openings import lobby_events, opening, redact_with_salts
from service.players.caller import Caller, Player
from service.replays import replay_of
from service.signing.keyring import Keyring
from service.storage.audits import AuditRepository
from service.storage.clock import Clock
from service.storage.game_index import GameIndex
from service.storage.game_log import GameLog
from service.storage.game_search import GameSearch
from service.storage.games import GameRepository
from service.storage.paging import Page

_MOST_OWN_GAMES = 2000
_MOST_INVITATIONS = 50
"""Anyone can reserve a seat for anyone, so invitations are bounded apart from a player's games."""


@dataclass(frozen=True)
class GameQueries:
    games: GameRepository
    index: GameIndex
    audits: AuditRepository
    keyring: Keyring
    clock: Clock

    def open(self, game_id: str, caller: Caller) -> GameLog:
        """Return a game's log, if the caller may see that game."""
        return require_access(self.games.load(game_id), caller)

    def open_after(self, game_id: str, caller: Caller, after: int) -> GameLog:
        """Open a game for a caller who has seen its events up to seq `after`."""
        log = self.open(game_id, caller)
        check_seq("after", after, log.table.seq)
        return log

    def load_readable(self, game_ids: Iterable[str]) -> list[GameLog]:
        """Return these games' logs, less any that is missing, damaged, too new or out of reach."""
        return list(self.games.load_readable(game_ids).values())

    def game_played_at(self, game_id: str, caller: Caller) -> Game[Any]:
        """Return the rules that a game is played by. They never change, so the cache may answer."""
        cached = self.games.cached(game_id)
        if cached and not cached.secrets.invite:
            return cached.table.game
        return self.open(game_id, caller).table.game

    def snapshot_for(self, caller: Caller, log: GameLog, table: Table) -> dict[str, Any]:
        """Return `table` as the caller may see it. A private game's members get its invite too."""
        seat = caller.seat_in(table)
        shown: dict[str, Any] = {**snapshot(table, seat, self.clock.now())}
        shown["seat_key"] = None if seat is None else bound_key(table.seats[seat].entropy)
        if seat is None and table.seq == log.table.seq and (join_by := must_join_by(table, caller)):
            shown["join_by"] = join_by
        if log.secrets.invite and is_member(table, caller):
            shown["invite"] = log.secrets.invite
        return shown

    def snapshot_with_opening(
        self, caller: Caller, log: GameLog, table: Table, events: Sequence[Event]
    ) -> dict[str, Any]:
        """Return a snapshot with a receipt, and with `events` opened for the caller."""
        shown, signer = self.snapshot_for(caller, log, table), self.keyring.signer
        receipt = shown["receipt"] = signer.receipt(table.id, table.seq, table.hash)
        shown.update(opening(log, events, shown["you"], signer, receipt))
        return shown

    def commitment(self, game_id: str, caller: Caller) -> dict[str, Any]:
        """Return a receipt for `created`, and the events before the start, opened."""
        log, signer = self.open(game_id, caller), self.keyring.signer
        table, receipt = log.table, signer.receipt(game_id, 1, log.hash_at(1))
        return {
            "name": caller.player.name if caller.player else None,
            "you": caller.seat_in(table),
            "receipt": receipt,
            **opening(log, lobby_events(log, table.seq), None, signer, receipt),
        }

    def events_page(self, game_id: str, caller: Caller, after: int, limit: int) -> dict[str, Any]:
        """Return the events that follow `after`, their salts, and the next page's `after`."""
        log = self.open_after(game_id, caller, after)
        table = log.table
        through = min(after + limit, table.seq)
        seat = caller.seat_in(table)
        events, salts = in_background(
            through - after, lambda: redact_with_salts(log, log.events(after, through), seat)
        )
        return {"events": events, "salts": salts, "next": through if through < table.seq else None}

    def replay(self, log: GameLog) -> dict[str, Any]:
        """Return a finished game's replay, signed if it passes its audit."""
        table, signer = log.table, self.keyring.signer
        if not table.result:
            detail = (
                "a replay shows every card, so it is given only after the end; read /events now"
            )
            raise RequestError("not_finished", detail)
        passed = self.audits.has_passed(log)
        replay = in_background(
            table.seq, lambda: replay_of(log.events(0, table.seq), signer, passed)
        )
        if replay["signature"] and not passed:
            self.audits.note_pass(log)
        return replay

    def search(self, search: GameSearch, limit: int, cursor: str | None) -> Page[Summary]:
        return self.index.page(search, limit, cursor)

    def seated_ids(self, player: Player) -> list[str]:
        """Return the ids of the unfinished games in which a player sits."""
        return self.index.unfinished_ids("seated", player.name, _MOST_OWN_GAMES)

    def unfinished(self, player: Player) -> list[dict[str, Any]]:
        """Return a snapshot of each game where the player has a seat, or one reserved."""
        invited = self.index.unfinished_ids("invited", player.name, _MOST_INVITATIONS)
        ids = sorted({*self.seated_ids(player), *invited}, reverse=True)
        logs = self.load_readable(ids)
        snapshots = (self.snapshot_for(Caller(player), log, log.table) for log in logs)
        return [shown for shown in snapshots if not shown["result"]]

    def hosted(self, player: Player) -> list[Summary]:
        """Return the unfinished games that a player created."""
        ids = self.index.unfinished_ids("hosted", player.name, _MOST_OWN_GAMES)
        return self.index.summaries(ids)
