"""A tournament's results, from the statistics that ladders use."""

from collections.abc import Iterable
from operator import attrgetter
from typing import TypedDict

from domain.ladders.results import GameResult, SeatResult, with_missed
from roost.arena.adjusted import Adjusted
from roost.arena.game import Outcome
from roost.arena.schedule import Match
from roost.evidence.standings.ranking import HeadToHead, Row, Verdict, head_to_head, standings
from roost.evidence.standings.tally import Tally


class AdjustedRow(Row, Adjusted):
    pass


class Results(TypedDict):
    game: str
    players: int
    games: int
    seed: int
    standings: list[AdjustedRow]
    verdict: Verdict
    head_to_head: list[HeadToHead]


def game_results(match: Match, outcomes: Iterable[Outcome]) -> list[GameResult]:
    return [_result(match, outcome) for outcome in sorted(outcomes, key=attrgetter("number"))]


def _result(match: Match, outcome: Outcome) -> GameResult:
    seats = [
        SeatResult(
            match.bots[seat.entrant],
            seat.rank,
            forfeited=seat.forfeited or seat.missed,
            timeouts=seat.timeouts,
            thinking_ms=round(seat.seconds * 1000),
            faults=seat.faults,
        )
        for seat in outcome.seats
    ]
    missed = [number for number, seat in enumerate(outcome.seats) if seat.missed]
    game, deal = match.game_id(outcome.number), match.deal(outcome.number)
    not_counted = "absent" if len(missed) == len(seats) else None
    return GameResult(game, with_missed(seats, missed), not_counted, deal)


def results_of(match: Match, games: list[GameResult], adjusted: list[Adjusted]) -> Results:
    """Rank the bots. `adjusted` has an item for each entrant, or none if luck was not measured."""
    rates = dict(zip(match.bots, adjusted, strict=False))
    tally = Tally(games)
    rows, verdict = standings(tally, match.bots)
    return Results(
        game=match.game,
        players=match.seats,
        games=len(games),
        seed=match.seed,
        standings=[{**row, **rates.get(row["name"], Adjusted())} for row in rows],
        verdict=verdict,
        head_to_head=head_to_head(tally),
    )
