"""Reading ladders: standings, records and the list."""

import threading
from dataclasses import dataclass, field
from typing import Any

from domain.ladders.merkle import MerkleTree
from domain.ladders.spreadsheets import games_csv
from domain.ladders.state import Ladder
from domain.ladders.views import LadderSummary
from service.common.cache import Cache
from service.common.checks import check_seq
from service.common.offload import in_background
from service.ladders.scores import Scores, game_results
from service.ladders.standings import LadderDetail, detail
from service.ladders.writer import require_ladder
from service.players.mask import NameMask
from service.storage.ladders import LadderRepository
from service.storage.paging import Page

_CACHED_SCORES = 200


@dataclass(frozen=True)
class LadderQueries:
    ladders: LadderRepository
    _scores: Cache[str, tuple[Scores, threading.Lock]] = field(
        default_factory=lambda: Cache(_CACHED_SCORES)
    )

    def load(self, ladder_id: str) -> Ladder:
        return require_ladder(self.ladders, ladder_id).ladder

    def tree(self, ladder_id: str) -> MerkleTree:
        return require_ladder(self.ladders, ladder_id).tree

    def detail(self, ladder: Ladder) -> LadderDetail:
        """Return a ladder with its standings. Only the results since the last call are rated."""
        scores, in_use = self._scores.get(ladder.id) or (Scores(), threading.Lock())
        self._scores.put(ladder.id, (scores, in_use), 1)
        with in_use:
            return detail(ladder, scores)

    def games_csv(self, ladder: Ladder, mask: NameMask) -> str:
        ended = game_results(ladder)
        shown = mask.with_rows((name, row.player) for name, row in list(ladder.rows.items()))
        return in_background(len(ended), lambda: games_csv(ended, shown.name))

    def records_page(
        self, ladder_id: str, after: int, limit: int
    ) -> tuple[list[dict[str, Any]], int | None]:
        """Return the records that follow `after`, and the following page's `after` if any."""
        newest = self.load(ladder_id).seq
        check_seq("after", after, newest)
        records = self.ladders.records(ladder_id, after, limit)
        return records, after + limit if after + limit < newest else None

    def page(
        self, limit: int, cursor: str | None, creator: str | None = None
    ) -> Page[LadderSummary]:
        """Return a page of the public ladders, or of all those of one creator."""
        return self.ladders.page(limit, cursor, creator)
