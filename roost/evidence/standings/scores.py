"""A ladder's statistics, kept between views so that only new results are worked through."""

from collections.abc import Iterable

from domain.ladders.entries import Figures, LadderGame
from domain.ladders.results import GameResult, SeatResult
from domain.ladders.state import Ladder
from domain.ladders.tally import Tally
from roost.evidence.standings.ratings import Ratings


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
    """The tally and the ratings of the first so many endings of one ladder."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self.ratings, self.tally, self._counted = Ratings(), Tally(), 0

    def new_results(self, ladder: Ladder) -> tuple[list[GameResult], int]:
        """Return the arguments for `count`: the results since its last call, and the new total.

        If an earlier result has changed, the scores start again and all are returned.
        """
        new = ladder.endings[self._counted :]
        was_renamed = not self.tally.totals.keys() <= ladder.rows.keys()
        if was_renamed or any(game.ranks and game.uncounted for game in new):
            self._reset()
            new = ladder.endings[:]
        return _results(new), self._counted + len(new)

    def count(self, results: list[GameResult], total: int) -> None:
        """Count results. If that is cut short, all is forgotten, so none is counted by half."""
        try:
            for result in results:
                self.tally.add(result)
                if not result.not_counted:
                    self.ratings.add(result)
        except BaseException:
            self._reset()
            raise
        self._counted = total
