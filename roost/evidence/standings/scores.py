"""A ladder's statistics, which follow its games as they end."""

from collections.abc import Callable, Iterable, Sequence

from domain.ladders.entries import Figures, LadderGame
from domain.ladders.results import GameResult, SeatResult, with_missed
from domain.ladders.state import Ladder
from roost.evidence.standings.ratings import Ratings
from roost.evidence.standings.tally import Tally


def game_results(ladder: Ladder) -> list[GameResult]:
    """Return every game of a whole ladder that has ended, counted or not."""
    return [_result(ladder, game) for game in _once_each(ladder.endings)]


def _once_each(endings: Iterable[LadderGame]) -> list[LadderGame]:
    return list({game.id: game for game in endings}.values())


def _result(ladder: Ladder, game: LadderGame) -> GameResult:
    seats = tuple(_seats(game))
    if ladder.terms["hosted"]:  # only an absent runner misses the clock, which is no bot's doing
        seats = tuple(seat._replace(timeouts=0) for seat in seats)
    if ladder.terms["scoring"] == 2 and (missed := _who_missed(game)):
        seats = with_missed(seats, missed)
        if game.unplayed:
            seats = tuple(seat._replace(rank=None) for seat in seats)
    return GameResult(game.id, seats, game.uncounted, ended_at=game.ended_at)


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


def _who_missed(game: LadderGame) -> list[int]:
    """Return the seats that were absent, or that forfeited without making a move."""
    idle = (seat for seat in game.left if game.figures and not game.figures[seat].moves)
    return [*idle, *range(len(game.seated_rows), len(game.rows))]


class Scores:
    """The tally and the ratings of one ladder."""

    def __init__(self) -> None:
        self.ratings, self.tally, self._counted = Ratings(), Tally(), 0

    def follow(
        self, ladder: Ladder, paced: Callable[[Sequence[LadderGame]], Iterable[LadderGame]] = iter
    ) -> None:
        """Count the games that have ended since the last call. `paced` may pause between them.

        If an earlier result has changed, which it does only in a whole ladder, all begins again.
        """
        new = ladder.endings[self._counted :]
        was_renamed = not self.tally.totals.keys() <= ladder.rows.keys()
        if was_renamed or any(game.ranks and game.uncounted for game in new):
            self.ratings, self.tally, new = Ratings(), Tally(), ladder.endings
        for game in paced(_once_each(new)):
            self.tally.add(result := _result(ladder, game))
            if not result.not_counted:
                self.ratings.add(result)
        self._counted = len(ladder.endings)

    def forget_ended_games(self, ladder: Ladder) -> None:
        """Have the ladder forget its ended games, which must all have been followed."""
        ladder.forget_ended_games()
        self._counted = 0
