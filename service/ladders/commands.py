"""What players do with ladders: create, enter, leave, remove an entrant, stop."""

from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict

from domain.bots import require_house_bot
from domain.games.registry import GAMES
from domain.ladders.records import Absence, Opened, Record
from domain.ladders.state import Ladder
from domain.log.events import MoveSeconds
from domain.log.schema import Between, Name
from service.common.choices import BotName, GameName
from service.errors import RequestError, invalid
from service.ladders.writer import LadderWriter
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.players.names import check_name
from service.players.quotas import Quotas
from service.storage.clock import Clock
from service.storage.idempotency import IdempotencyRepository
from service.storage.ids import player_id
from service.storage.ladders import LadderRepository

MOST_ENTRANTS = 100


class NewLadder(TypedDict):
    """`players` is seats a game; `games` the number to stop at (1,000); `bots` are house bots.

    An entrant plays `concurrency` games at once (8), with `move_seconds` (60) for a move. Only the
    players named in `allowed` may enter, if it is given. With `wait_for_player`, house bots play
    only while a player is entered.
    """

    name: Annotated[str, Between(1, 64)]
    game: GameName
    players: Annotated[int, Between(1, 99)]
    bots: NotRequired[Annotated[list[BotName], Between(0, 10)]]
    games: NotRequired[Annotated[int, Between(1, 10_000)]]
    move_seconds: NotRequired[MoveSeconds]
    concurrency: NotRequired[Annotated[int, Between(1, 32)]]
    allowed: NotRequired[Annotated[list[Name], Between(0, MOST_ENTRANTS)] | None]
    wait_for_player: NotRequired[bool]


class Entry(TypedDict):
    """Where an entrant stands with a ladder."""

    ladder: str
    name: str
    status: Literal["entered", Absence]


@dataclass(frozen=True)
class LadderCommands:
    writer: LadderWriter
    accounts: Accounts
    quotas: Quotas
    ladders: LadderRepository
    idempotency: IdempotencyRepository
    clock: Clock

    def create(self, caller: Caller, asked: NewLadder) -> Ladder:
        """Create a ladder. Return it as it began, so that a repeat gets the same answer."""
        me, ladder_id = caller.require_player(), self.idempotency.recall(caller.request)
        opened = self._terms(me.name, asked)
        if ladder_id is None:
            self.quotas.check_room("ladders", lambda: self.ladders.count_running(me.name))
            self.quotas.spend("ladder_changes", me.id)
            if opened["bots"]:
                self.quotas.spend_bot_games(me.id, caller.address, opened["games"])
            ladder_id = self.idempotency.remember(caller.request, self.clock.new_id())
        stored = self.writer.create({**opened, "id": ladder_id})
        return Ladder(stored.terms, stored.created_at)

    def enter(self, ladder_id: str, caller: Caller) -> Entry:
        me = caller.require_player()

        def decide(ladder: Ladder) -> list[Record]:
            entrant, allowed = ladder.entrants.get(me.name), ladder.terms["allowed"]
            if allowed is not None and me.name not in allowed:
                raise RequestError(
                    "forbidden", "this ladder is only for the players that its creator named"
                )
            if entrant and entrant.status == "removed":
                raise RequestError("forbidden", "this ladder's creator has removed you from it")
            if ladder.status != "running":
                raise RequestError("not_running", f"this ladder has {ladder.status}; enter another")
            if entrant and entrant.status == "entered":
                return []
            if not entrant and len(ladder.entrants) >= MOST_ENTRANTS:
                raise RequestError(
                    "seat_taken", f"this ladder has {MOST_ENTRANTS} entrants; enter another"
                )
            self.quotas.spend("ladder_changes", me.id)
            return [{"type": "entered", "name": me.name}]

        if not self.idempotency.recall(caller.request):
            self.writer.update(ladder_id, decide)
            self.idempotency.remember(caller.request, "entered")
        return {"ladder": ladder_id, "name": me.name, "status": "entered"}

    def withdraw(self, ladder_id: str, caller: Caller, other: str | None) -> Entry:
        """Withdraw the caller. With `other`, the creator removes that entrant for good."""
        me = caller.require_player()
        wanted = player_id(me.name if other is None else other)
        reason: Absence = "left" if wanted == me.id else "removed"

        def name_in(ladder: Ladder) -> str:
            for name in ladder.entrants:
                if player_id(name) == wanted:
                    return name
            raise RequestError(
                "not_found", "this ladder has no such entrant; its standings list them"
            )

        def decide(ladder: Ladder) -> list[Record]:
            if reason == "removed":
                _require_creator(ladder, me.name, "remove an entrant")
            name = name_in(ladder)
            if ladder.entrants[name].status in (reason, "removed"):
                return []
            return [{"type": "withdrew", "name": name, "reason": reason}]

        ladder = self.writer.update(ladder_id, decide)
        entrant = ladder.entrants[name_in(ladder)]
        return {"ladder": ladder_id, "name": entrant.name, "status": entrant.status}

    def stop(self, ladder_id: str, caller: Caller) -> Ladder:
        def decide(ladder: Ladder) -> list[Record]:
            _require_creator(ladder, caller.require_player().name, "stop it")
            return [{"type": "stopped"}] if ladder.status == "running" else []

        return self.writer.update(ladder_id, decide)

    def _terms(self, creator: str, asked: NewLadder) -> Opened:
        game, bots, allowed = GAMES[asked["game"]], asked.get("bots", []), asked.get("allowed")
        check_name(asked["name"])
        if asked["players"] not in game.seats:
            raise invalid(
                "players", f"{game.title} is for {game.seats[0]} to {game.seats[-1]} players"
            )
        for bot in bots:
            require_house_bot(game, bot, "bots")
        if len(set(bots)) < len(bots):
            raise invalid("bots", "no entrant meets itself, so name each house bot once")
        if allowed is not None:
            allowed = list(
                dict.fromkeys(self.accounts.registered_name(name, "allowed") for name in allowed)
            )
            if len(allowed) + len(bots) < asked["players"]:
                raise invalid(
                    "allowed", "with `bots`, these are too few to fill a table; name more"
                )
        return {
            "type": "opened",
            "id": "",
            "name": asked["name"],
            "game": game.name,
            "players": asked["players"],
            "games": asked.get("games", 1000),
            "move_seconds": asked.get("move_seconds", 60),
            "concurrency": asked.get("concurrency", 8),
            "wait_for_player": asked.get("wait_for_player", False),
            "creator": creator,
            "bots": bots,
            "allowed": allowed,
        }


def _require_creator(ladder: Ladder, name: str, action: str) -> None:
    if name != ladder.terms["creator"]:
        raise RequestError("forbidden", f"only a ladder's creator may {action}")
