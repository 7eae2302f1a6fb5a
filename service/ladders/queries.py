"""Reading ladders. Only `service/presenting` turns what these return into answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from domain.ladders.entries import Row
from domain.ladders.results import GameResult
from domain.ladders.state import Ladder
from domain.ladders.views import LadderSummary
from domain.log.timestamps import Timestamp
from roost.evidence.protocol.merkle import MerkleTree
from roost.evidence.standings.scores import game_results
from service.common.checks import check_seq
from service.ladders.terms import parse_time
from service.ladders.writer import no_such_ladder, require_ladder
from service.storage.ladder_log import LadderLog
from service.storage.ladders import LadderRepository

LogPage = tuple[list[dict[str, Any]], int | None]
"""Some of a log, and the following page's `after` if there is one."""


class FoundLadders(NamedTuple):
    """Ladders for one page of a list. They are read only as far as it needs."""

    ladders: Iterable[LadderSummary]
    is_public: bool  # otherwise they are the caller's own
    limit: int


class EndedGames(NamedTuple):
    """A ladder's games that have ended. They are shown as CSV."""

    log: LadderLog
    results: list[GameResult]
    rows: list[Row]


@dataclass(frozen=True)
class LadderQueries:
    ladders: LadderRepository

    def load(self, ladder_id: str) -> Ladder:
        return require_ladder(self.ladders, ladder_id).ladder

    def log(self, ladder_id: str, as_of: str | None = None) -> LadderLog:
        """Return a ladder as it is, or as it was at a time."""
        log = require_ladder(self.ladders, ladder_id)
        return self._history(ladder_id, parse_time(as_of, "as_of")) if as_of else log

    def ended_games(self, ladder_id: str, as_of: str | None) -> EndedGames:
        log = self._history(ladder_id, as_of and parse_time(as_of, "as_of"))
        return EndedGames(log, game_results(log.ladder), list(log.ladder.rows.values()))

    def tree(self, ladder_id: str) -> MerkleTree:
        return self.ladders.tree(self.log(ladder_id))

    def records_page(self, ladder_id: str, after: int, limit: int) -> LogPage:
        """Return the records that follow `after`."""
        following = self._following(ladder_id, after, limit)
        return self.ladders.records(ladder_id, after, limit), following

    def evidence_page(self, ladder_id: str, after: int, limit: int) -> LogPage:
        """Return the evidence beside the records of the same page."""
        following = self._following(ladder_id, after, limit)
        return self.ladders.evidence(ladder_id, after, limit), following

    def _history(self, ladder_id: str, until: Timestamp | None) -> LadderLog:
        if log := self.ladders.history(ladder_id, until):
            return log
        raise no_such_ladder()

    def _following(self, ladder_id: str, after: int, limit: int) -> int | None:
        newest = self.load(ladder_id).seq
        check_seq("after", after, newest)
        return after + limit if after + limit < newest else None

    def page(self, limit: int, cursor: str | None, creator: str | None = None) -> FoundLadders:
        """Return a page of the public ladders, or of all those of one creator."""
        return FoundLadders(self.ladders.listed(cursor, creator), creator is None, limit)
