"""A ladder's statistics, kept between views so that only new results are worked through."""

from collections.abc import Iterable

from domain.ladders.entries import Figures, LadderGame
from domain.ladders.results import GameResult, SeatResult
from domain.ladders.standings import HeadToHead, Standings, head_to_head, standings
from domain.ladders.state import Ladder
from domain.ladders.tally import Tally
from service.ladders.ratings import Ratings


def game_results(ladder: Ladder) -> list[GameResult]:
    """Return every game of a ladder that has ended, counted or not."""
    return _results(list(ladder.endings))


def _results(endings: Iterable[LadderGame]) -> list[GameResult]:
    games = {game.id: game for game in endings}.values()
    return [GameResult(game.id, tuple(_seats(game)), game.uncounted) for game in games]


def _seats(game: LadderGame) -> Iterable[SeatResult]:
    for seat, name in enumerate(game.rows):
        absent = seat >= len(game.rows) - game.absent
        figures = game.figures[seat] if game.figures and not absent else Figures()
        yield SeatResult(
            name,
            game.ranks[seat] if game.ranks else None,
            forfeited=absent or seat in game.left,
            timeouts=figures.timeouts,
            thinking_ms=figures.thinking_ms,
            faults=figures.faults,
            absent=absent,
        )


class Scores:
    def __init__(self) -> None:
        self.standings: Standings = standings(Tally())
        self.head_to_head: list[HeadToHead] = []
        self._reset()

    def _reset(self) -> None:
        self.ratings = Ratings()
        self._tally = Tally()
        self._names: list[str] = []
        self._endings = 0
        self._last_game = ""

    def take_new_results(self, ladder: Ladder) -> list[GameResult]:
        """Return the results to give to `update`: those since the last call.

        If an earlier one has changed, the scores start again and all are returned.
        """
        seen, total = self._endings, len(ladder.endings)
        is_same_log = not seen or (seen <= total and ladder.endings[seen - 1].id == self._last_game)
        new = ladder.endings[seen:total]
        was_renamed = not self._tally.totals.keys() <= ladder.rows.keys()
        if was_renamed or not is_same_log or any(game.ranks and game.uncounted for game in new):
            self._reset()
            new = ladder.endings[:total]
        if new:
            self._endings, self._last_game = total, new[-1].id
        return _results(new)

    def update(self, names: list[str], new: list[GameResult]) -> None:
        """Count new results, and work out the standings of the rows with these names."""
        if not new and names == self._names:
            return
        for result in new:
            self._tally.add(result)
            if not result.not_counted:
                self.ratings.add(result)
        self._names = names
        self.standings = standings(self._tally, names)
        self.head_to_head = head_to_head(self._tally)
