"""The disputes over a ladder's games: its host rules on them, and the rulings go into its log."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypedDict

from domain.ladders.outcomes import records_for_upheld_dispute
from domain.ladders.records import Record, Ruled
from domain.ladders.state import Ladder
from domain.log.schema import Between
from domain.log.timestamps import Timestamp
from domain.table.state import Table
from service.disputes.commands import Disputes
from service.disputes.report import DisputedGames, DisputeOutcome
from service.errors import RequestError, invalid
from service.ladders.writer import LadderWriter, require_creator, require_ladder
from service.players.caller import Caller
from service.storage.disputes import DisputeLog, DisputeRepository
from service.storage.games import GameRepository
from service.storage.ladders import LadderRepository

_GAMES_A_PAGE = 10


class NewRuling(TypedDict):
    """`ruling` gives your reasons, which anyone may read. An upheld dispute voids its game."""

    dispute: Annotated[str, Between(1, 64)]
    status: DisputeOutcome
    ruling: Annotated[str, Between(1, 2000)]


class Ruling(Ruled):
    """How a dispute that the player `name` filed was closed, by the host or the operator."""

    at: Timestamp


class RulingAt(NamedTuple):
    """A ruling in a ladder's log. It is shown as a `Ruling`."""

    record: Ruled
    at: Timestamp


class Rulings(NamedTuple):
    """A ladder's rulings, oldest first."""

    ladder: Ladder


@dataclass(frozen=True)
class LadderRulings:
    writer: LadderWriter
    ladders: LadderRepository
    games: GameRepository
    disputes: Disputes
    dispute_logs: DisputeRepository

    def disputes_page(
        self, ladder_id: str, caller: Caller, cursor: str | None
    ) -> tuple[DisputedGames, str | None]:
        """Return to its host the disputes over some of a ladder's games, newest game first."""
        ladder = self._hosted_by(ladder_id, caller, "read its disputes")
        disputed = [
            game_id
            for game_id in self.dispute_logs.disputed_games(only_open=False)
            if ladder.has_game(game_id) and (cursor is None or game_id < cursor)
        ]
        logs = filter(None, map(self.games.load, disputed[:_GAMES_A_PAGE]))
        following = disputed[_GAMES_A_PAGE - 1] if len(disputed) > _GAMES_A_PAGE else None
        return self.disputes.of_games(logs), following

    def rule(self, ladder_id: str, caller: Caller, asked: NewRuling) -> RulingAt:
        """Close a dispute as the ladder's host. A repeat gets the same answer."""
        ladder, dispute_id = self._hosted_by(ladder_id, caller, "rule on it"), asked["dispute"]
        if not asked["ruling"].strip():
            raise invalid("ruling", "give your reasons")
        game_id = dispute_id.partition("-")[0]
        log = self.games.load(game_id) if ladder.has_game(game_id) else None
        if not log or dispute_id not in self.dispute_logs.load(game_id).filed:
            raise RequestError("not_found", "this ladder has no such dispute")
        if any(seat.name == ladder.terms["creator"] for seat in log.table.seats):
            detail = "you had a seat in that game, so only the server's operator may rule on it"
            raise RequestError("forbidden", detail)
        self.disputes.close(dispute_id, asked["status"], asked["ruling"], by="host")
        self.record(log.table)
        if ruling := require_ladder(self.ladders, ladder_id).ladder.rulings.get(dispute_id):
            return RulingAt(*ruling)
        raise RequestError("forbidden", "the server's operator has closed that dispute")

    def record(self, table: Table) -> None:
        """Copy a game's rulings to its ladder, if it has one. An upheld dispute voids the game."""
        disputes = self.dispute_logs.load(table.id)
        if ladder_id := table.created["ladder"]:
            self.writer.update(ladder_id, lambda ladder: _new_records(ladder, table, disputes))
        # If another ruling has come meanwhile, this writes nothing and the task stays due.
        self.dispute_logs.save(disputes, is_told=True)

    def _hosted_by(self, ladder_id: str, caller: Caller, action: str) -> Ladder:
        ladder = require_ladder(self.ladders, ladder_id).ladder
        require_creator(ladder, caller.require_player().name, action)
        return ladder


def _new_records(ladder: Ladder, table: Table, disputes: DisputeLog) -> list[Record]:
    # A ruling with no `by` dates from release 1.0, and was written for the game's players alone.
    records: list[Record] = [
        {
            "type": "ruled",
            "dispute": dispute_id,
            "game": disputes.game_id,
            "name": disputes.filed[dispute_id]["name"],
            "status": closed["status"],
            "ruling": closed["ruling"],
            "by": closed["by"],
        }
        for dispute_id, closed in disputes.closed.items()
        if "by" in closed and dispute_id not in ladder.rulings
    ]
    if disputes.any_upheld:
        records += records_for_upheld_dispute(ladder, table.id, table.hash)
    return records
