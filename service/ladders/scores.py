"""A ladder's statistics, kept between views so that only new results are worked through."""

from collections.abc import Sequence

from domain.ladders.results import GameResult, SeatResult
from domain.ladders.standings import HeadToHead, Standings, head_to_head, standings
from domain.ladders.state import Ladder, Result
from domain.ladders.tally import Tally
from service.ladders.ratings import Ratings


def game_results(ladder: Ladder) -> list[GameResult]:
    """Return every game of a ladder that has ended, counted or not."""
    return [
        GameResult(game, tuple(map(SeatResult, seats, ranks)))
        for game, seats, ranks in ladder.results.values()
    ]


class Scores:
    def __init__(self) -> None:
        self.ratings = Ratings()
        self.standings: Standings = standings(Tally())
        self.head_to_head: list[HeadToHead] = []
        self._tally = Tally()
        self._tallied: list[GameResult] = []
        self._names: list[str] = []

    def update(self, names: list[str], rated: Sequence[Result], ended: list[GameResult]) -> None:
        """Count the new results. If an earlier one has changed, start again from the first."""
        self.ratings.update(rated)
        if (names, ended) == (self._names, self._tallied):
            return
        if ended[: len(self._tallied)] != self._tallied:
            self._tally, self._tallied = Tally(), []
        for result in ended[len(self._tallied) :]:
            self._tally.add(result)
        self._names, self._tallied = names, ended
        self.standings = standings(self._tally, names)
        self.head_to_head = head_to_head(self._tally)
