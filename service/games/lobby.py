"""Before the first move: creating, joining, leaving and cancelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from domain.bots import require_house_bot
from domain.games.interface import Game
from domain.log.events import Place
from domain.log.randomness import SEED_BYTES
from domain.table.creation import created_event
from domain.table.referee import Referee
from service.announcements import PlayersBanned
from service.common.proposals import Addition, Proposal
from service.errors import RequestError, invalid
from service.games.access import require_access
from service.games.queries import GameQueries
from service.games.receipt_proofs import lobby_events, seatings_of
from service.games.results import GameAt
from service.games.statements import SignedRequest
from service.games.writer import Declined, GameWriter, Outcome
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.game_index import GameIndex
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.idempotency import IdempotencyRepository

_ROLES: tuple[Literal["seated", "invited"], ...] = ("seated", "invited")


@dataclass(frozen=True)
class Lobby:
    writer: GameWriter
    queries: GameQueries
    accounts: Accounts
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
    ) -> Proposal[GameAt]:
        """Create a game. That does not seat the caller: they join as anyone else does."""
        known_id = self.idempotency.recall(caller.request)
        if known_id and (log := self.games.load(known_id)):
            return Proposal([], lambda: _as_created(log))
        places = [self._place(game, seat, f"seats.{n}") for n, seat in enumerate(seats)]
        # Try it out first: a request that is refused must not use up its key.
        created_event("", game, places, options, bytes(SEED_BYTES), self.clock.now())

        def create() -> GameAt:
            game_id = self.idempotency.remember(caller.request, self.clock.new_id())
            creator = caller.require_player().name
            return _as_created(self.writer.create(game_id, game, places, options, creator=creator))

        return Proposal([] if known_id else additions(places), create)

    def join(
        self,
        game_id: str,
        caller: Caller,
        seat: int | None,
        entropy: str | None,
        signed: Mapping[str, Any] | None = None,
        proof: str | None = None,
    ) -> Proposal[Outcome]:
        """Seat the caller. The outcome's events are all those up to the caller's `joined`."""
        name = caller.require_player().name

        def act(referee: Referee) -> SignedRequest:
            if caller.only_watches(referee.table):
                raise RequestError("forbidden", "the ladder's host runs the bots in this game")
            referee.join(name, seat, entropy)
            if referee.events and entropy is None and referee.table.policy.needs_entropy:
                raise invalid("entropy", "a ladder's game needs it; give some random text")
            return SignedRequest(name, {"type": "join", "entropy": entropy}, signed, seat, proof)

        def join() -> Outcome:
            if seq := self.idempotency.recall(caller.request):
                log = self.queries.open(game_id, caller)
                table = log.table_at(int(seq))
            else:
                log, table, events, _ = self.writer.update(game_id, caller, act)
                if not events:
                    # Joining again appends nothing, so the log cannot remember this answer.
                    self.idempotency.remember(caller.request, str(table.seq))
                if log.table.status == "waiting" and table is log.table:
                    self.queries.visit(log, caller)
            lobby = lobby_events(log, table.seq)
            return Outcome(log, table, lobby[: seatings_of(name, lobby)[-1]["seq"]])

        return Proposal(["seat"] if self._would_take_seat(game_id, caller) else [], join)

    def leave(self, game_id: str, caller: Caller, signed: Mapping[str, Any] | None) -> Outcome:
        """Give the caller's seat back, before the game starts."""

        def act(referee: Referee) -> SignedRequest:
            referee.unseat(caller.require_seat(referee.table))
            if not referee.table.policy.may_leave:
                detail = "a ladder's seat cannot be given back; resign once the game has started"
                raise RequestError("forbidden", detail)
            return SignedRequest(caller.require_player().name, {"type": "leave"}, signed)

        return self.writer.update(game_id, caller, act)

    def cancel(self, game_id: str, caller: Caller) -> GameAt:
        def act(referee: Referee) -> None:
            if caller.require_player().name != referee.table.created["creator"]:
                raise RequestError("forbidden", "only its creator may cancel a game")
            referee.cancel()

        log, table, *_ = self.writer.update(game_id, caller, act)
        return GameAt(log, table)

    def decline(self, game_id: str, caller: Caller) -> GameAt:
        """Cancel a waiting table at which a seat is reserved for the caller."""

        def act(referee: Referee) -> Declined:
            if referee.table.policy.must_join:
                detail = "a ladder's seat cannot be declined; join, and then resign"
                raise RequestError("forbidden", detail)
            seat = caller.seat_in(referee.table, "reserved")
            if seat is None:
                detail = "only a seat that is reserved for you, and not yet taken, can be declined"
                raise RequestError("forbidden", detail)
            referee.cancel()
            return Declined(seat)

        log, table, *_ = self.writer.update(game_id, caller, act)
        return GameAt(log, table)

    def cancel_tables_of(self, banned: PlayersBanned) -> None:
        """Cancel the waiting tables that need a player who cannot come.

        One that they must join has a deadline, at which they forfeit it.
        """
        for name, role in product(banned.names, _ROLES):
            count = self.index.count_unfinished(role, name)
            for log in self.games.load_readable(self.index.unfinished_ids(role, name, count)):
                if log.table.status == "waiting" and not log.table.policy.must_join:
                    self.writer.cancel_if_waiting(log.table.id)

    def _would_take_seat(self, game_id: str, caller: Caller) -> bool:
        """Say whether joining would add to the caller's games. One that they must join does not."""
        log = self.games.load(game_id)
        if not log or (caller.request and log.find_request(caller.request)):
            return False
        table = require_access(log, caller).table
        is_free = table.status == "waiting" and not table.policy.must_join
        return is_free and caller.seat_in(table) is None

    def _place(self, game: Game[Any], seat: Mapping[str, str], field: str) -> Place:
        if "player" in seat and "bot" in seat:
            raise invalid(field, "a seat is a player's or a house bot's, not both")
        if "player" in seat:
            name = self.accounts.registered_name(seat["player"], f"{field}.player")
            if not self.accounts.can_play(name):
                detail = "that player is banned, or has closed their account; name another"
                raise invalid(f"{field}.player", detail)
            return {"kind": "reserved", "name": name}
        if "bot" in seat:
            require_house_bot(game, seat["bot"], f"{field}.bot")
            name = self.accounts.house_bot_name(seat["bot"], f"{field}.bot")
            return {"kind": "bot", "name": name}
        return {"kind": "open", "name": None}


def additions(places: Sequence[Place]) -> list[Addition]:
    """Return what a new table with these seats adds."""
    has_bot = any(place["kind"] == "bot" for place in places)
    return ["table", "game", "bot_game"] if has_bot else ["table", "game"]


def _as_created(log: GameLog) -> GameAt:
    """Return a game as creating left it. A game of house bots starts at once, up to a wait."""
    seq = 1
    if all(seat.kind == "bot" for seat in log.table.seats):
        while log.events(seq - 1, seq)[0]["type"] != "awaited":
            seq += 1
    return GameAt(log, log.table_at(seq))
