"""Before the first move and after the last: creating, joining, leaving, cancelling, rematches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from domain.bots import require_house_bot
from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.state import Table
from service.errors import RequestError, invalid
from service.games.openings import Opening, lobby_events, seatings_of
from service.games.queries import GameQueries
from service.games.statements import SignedRequest
from service.games.writer import GameWriter
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.players.quotas import Quotas
from service.storage.clock import Clock
from service.storage.game_index import GameIndex
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.idempotency import IdempotencyRepository


@dataclass(frozen=True)
class Lobby:
    """Each method returns the caller's snapshot of the game."""

    writer: GameWriter
    queries: GameQueries
    accounts: Accounts
    quotas: Quotas
    games: GameRepository
    index: GameIndex
    idempotency: IdempotencyRepository
    clock: Clock

    def create(
        self,
        caller: Caller,
        game: Game[Any],
        seats: Sequence[Mapping[str, str]],
        options: Mapping[str, Any],
    ) -> dict[str, Any]:
        """Create a game. That does not seat the caller: they join as anyone else does."""
        game_id = self.idempotency.recall(caller.request)
        places = [self._place(game, seat, f"seats.{n}") for n, seat in enumerate(seats)]
        if game_id is None:
            # Try it out first: a request that is refused must use up neither a quota nor its key.
            created_event("", game, places, options, bytes(SEED_BYTES), self.clock.now())
            self._spend_on_game(caller, places)
            game_id = self.idempotency.remember(caller.request, self.clock.new_id())
        creator = caller.require_player().name
        log = self.writer.create(game_id, game, places, options, creator=creator)
        return self.queries.snapshot_for(caller, log, log.table_at(_seq_after_creation(log)))

    def join(
        self,
        game_id: str,
        caller: Caller,
        seat: int | None,
        entropy: str | None,
        signed: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        """Seat the caller. The snapshot comes with a receipt, and the lobby's events opened."""
        name = caller.require_player().name

        def act(referee: Referee) -> None:
            referee.join(name, seat, entropy)
            if referee.events and referee.table.created["ladder"]:
                if entropy is None:
                    raise invalid("entropy", "a ladder's game needs it; give some random text")
            elif referee.events:
                self.quotas.check_room(
                    "seated", lambda: self.index.count_unfinished("seated", name)
                )

        if seq := self.idempotency.recall(caller.request):
            log = self.queries.open(game_id, caller)
            return self._join_answer(caller, log, log.table_at(int(seq)))
        request = SignedRequest(name, {"type": "join", "entropy": entropy}, signed, seat)
        log, table, events = self.writer.update(game_id, caller, act, request.check)
        if not events:
            # Joining again appends nothing, so the log cannot remember this request's answer.
            self.idempotency.remember(caller.request, str(table.seq))
        return self._join_answer(caller, log, table)

    def leave(
        self, game_id: str, caller: Caller, signed: Mapping[str, Any] | None
    ) -> dict[str, Any]:
        """Give the caller's seat back, before the game starts. The snapshot has a receipt."""

        def act(referee: Referee) -> None:
            referee.unseat(caller.require_seat(referee.table))
            if referee.table.created["ladder"]:
                detail = "a ladder's seat cannot be given back; resign once the game has started"
                raise RequestError("forbidden", detail)

        request = SignedRequest(caller.require_player().name, {"type": "leave"}, signed)
        log, table, events = self.writer.update(game_id, caller, act, request.check)
        return self.queries.snapshot_with_opening(caller, log, table, events)

    def leave_unsigned(self, game_id: str, caller: Caller) -> dict[str, Any]:
        """Give back a seat that has no key. The answer is a plain snapshot."""
        answer = self.leave(game_id, caller, None)
        proof = ("receipt", *Opening.__annotations__)
        return {field: value for field, value in answer.items() if field not in proof}

    def cancel(self, game_id: str, caller: Caller) -> dict[str, Any]:
        def act(referee: Referee) -> None:
            if caller.require_player().name != referee.table.created["creator"]:
                raise RequestError("forbidden", "only its creator may cancel a game")
            referee.cancel()

        log, table, _ = self.writer.update(game_id, caller, act)
        return self.queries.snapshot_for(caller, log, table)

    def rematch(self, game_id: str, caller: Caller) -> dict[str, Any]:
        """Return the unfinished game that follows a finished one, and create it if need be.

        A rematch that was played or cancelled is passed over, and gets a rematch of its own.
        """
        table, name = self.queries.open(game_id, caller).table, caller.require_player().name
        # A seat that was only reserved counts too, or a cancelled rematch would be a dead end.
        if table.seat_of(name, "reserved") is None:
            caller.require_seat(table)
        if not table.result:
            detail = "a rematch follows a finished game; play this one out first"
            raise RequestError("not_finished", detail)
        answer = self.idempotency.recall(caller.request)
        if answer is None:
            newest = self._open_rematch(table, caller)
            answer = self.idempotency.remember(caller.request, f"{newest.id}:{newest.seq}")
        new_id, _, seq = answer.rpartition(":")
        # Release 1.0 remembered only the seq.
        log = self.queries.open(new_id or self.games.rematch_id(game_id) or "", caller)
        return self.queries.snapshot_for(caller, log, log.table_at(int(seq)))

    def _open_rematch(self, table: Table, caller: Caller) -> Table:
        """Follow the rematches from a finished game to the first that has not finished."""
        while table.result:
            last_id = self._last_rematch_but_one(table.id, caller)
            table = self._rematch_of(self.queries.open(last_id, caller).table, caller)
        return table

    def _last_rematch_but_one(self, game_id: str, caller: Caller) -> str:
        """Skip along the rematches by id alone. A game that has a rematch is known to be over."""
        following = self.games.rematch_id(game_id)
        while following and (after_that := self.games.rematch_id(following)):
            self.quotas.spend("address_requests", caller.address)
            game_id, following = following, after_that
        return game_id

    def _rematch_of(self, table: Table, caller: Caller) -> Table:
        """Create a finished game's one rematch, or find it if another player asked first."""
        places: list[Place] = [
            {"kind": "reserved" if seat.kind == "player" else seat.kind, "name": seat.name}
            for seat in table.seats
        ]
        new_id = self.games.rematch_id(table.id)
        if new_id is None:
            self._spend_on_game(caller, places)
            new_id = self.games.claim_rematch_id(table.id, self.clock.new_id())
        newest_rules, name = GAMES[table.game.name], caller.require_player().name
        return self.writer.create(
            new_id, newest_rules, places, table.options, creator=name, rematch_of=table.id
        ).table

    def _join_answer(self, caller: Caller, log: GameLog, table: Table) -> dict[str, Any]:
        lobby = lobby_events(log, table.seq)
        joined = seatings_of(caller.require_player().name, lobby)[-1]
        return self.queries.snapshot_with_opening(caller, log, table, lobby[: joined["seq"]])

    def _place(self, game: Game[Any], seat: Mapping[str, str], field: str) -> Place:
        if "player" in seat and "bot" in seat:
            raise invalid(field, "a seat is a player's or a house bot's, not both")
        if "player" in seat:
            name = self.accounts.registered_name(seat["player"], f"{field}.player")
            return {"kind": "reserved", "name": name}
        if "bot" in seat:
            require_house_bot(game, seat["bot"], f"{field}.bot")
            return {"kind": "bot", "name": seat["bot"]}
        return {"kind": "open", "name": None}

    def _spend_on_game(self, caller: Caller, places: Sequence[Place]) -> None:
        creator = caller.require_player()
        self.quotas.check_room(
            "hosted", lambda: self.index.count_unfinished("hosted", creator.name)
        )
        has_bot = any(place["kind"] == "bot" for place in places)
        if has_bot:
            self.quotas.check_bot_games(creator.id, caller.address)  # a refusal spends nothing
        self.quotas.spend("games", creator.id)
        if has_bot:
            self.quotas.spend_bot_games(creator.id, caller.address, 1)


def _seq_after_creation(log: GameLog) -> int:
    """Return where creating left the log. A game of house bots starts at once, up to a wait."""
    if any(seat.kind != "bot" for seat in log.table.seats):
        return 1
    seq = 1
    while log.events(seq - 1, seq)[0]["type"] != "awaited":
        seq += 1
    return seq
