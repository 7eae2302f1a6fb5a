"""A ladder's standings, as JSON and as CSV."""

import csv
import io
import re
from collections import Counter
from copy import copy
from typing import Literal, TypedDict

from domain.ladders.intervals import wilson
from domain.ladders.records import Absence
from domain.ladders.state import Ladder
from domain.ladders.views import LadderSummary, summary
from service.common.offload import in_background
from service.ladders.ratings import Ratings

_MOST_UNCOUNTED = 100
_CSV_COLUMNS = ["rank", "name", "kind", "status", "rating", "uncertainty", "games", "wins"]
# In much of the world a spreadsheet begins a new cell at a semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])')


class Standing(TypedDict):
    """`uncertainty` is one standard deviation of `rating`. A shared win counts as a fraction.

    `games` are those rated, and `games_playing` those under way.
    """

    name: str
    kind: Literal["player", "bot"]
    status: Literal["entered", Absence]
    rating: float
    uncertainty: float
    games: int
    wins: float
    games_playing: int


class HeadToHead(TypedDict):
    """How often `name` ranked above `opponent` (a tie is a half), with a Wilson 95% interval."""

    name: str
    opponent: str
    games: int
    score: float
    low: float
    high: float


class RatingsAt(TypedDict):
    """The ratings, by name, after so many rated games."""

    games_played: int
    ratings: dict[str, float]


class Uncounted(TypedDict):
    """A game that is not rated, and why."""

    game: str
    reason: str


class LadderDetail(LadderSummary):
    """Standings are best first. `uncounted` has the latest 100; the ladder's events have all."""

    standings: list[Standing]
    head_to_head: list[HeadToHead]
    history: list[RatingsAt]
    playing: list[str]
    uncounted: list[Uncounted]


def detail(ladder: Ladder, known: Ratings | None = None) -> LadderDetail:
    """Return a ladder with its standings. `known` ratings are brought up to date and used."""
    ratings = known or Ratings()
    # All is copied first: the ladder may move on while its ratings are worked out.
    shown, results = summary(ladder), list(ladder.results.values())
    entrants, playing = list(map(copy, ladder.entrants.values())), list(ladder.playing)
    busy = Counter(name for game in ladder.playing.values() for name in game.seats)
    uncounted = list(ladder.uncounted.items())[-_MOST_UNCOUNTED:]
    in_background(len(results), lambda: ratings.update(results))
    standings: list[Standing] = [
        {
            "name": entrant.name,
            "kind": entrant.kind,
            "status": entrant.status,
            "rating": round(ratings.skill[entrant.name].mu, 3),
            "uncertainty": round(ratings.skill[entrant.name].sigma, 3),
            "games": ratings.games[entrant.name],
            "wins": _tidy(ratings.wins[entrant.name]),
            "games_playing": busy[entrant.name],
        }
        for entrant in entrants
    ]
    history = dict([*ratings.history, (ratings.counted, ratings.now())])
    return {
        **shown,
        "standings": sorted(standings, key=lambda row: (-row["rating"], row["name"])),
        "head_to_head": [
            _head_to_head(*pair, games, ratings.score[pair])
            for pair, games in sorted(ratings.meetings.items())
        ],
        "history": [{"games_played": n, "ratings": at} for n, at in history.items() if n],
        "playing": playing,
        "uncounted": [{"game": game, "reason": reason} for game, reason in uncounted],
    }


def as_csv(standings: list[Standing]) -> str:
    """Return the standings as CSV. It begins with a BOM, without which Excel misreads names."""
    out = io.StringIO()
    writer = csv.DictWriter(out, _CSV_COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for rank, row in enumerate(standings, 1):
        writer.writerow({**row, "rank": rank, "name": _FORMULA.sub("'", row["name"])})
    return "\ufeff" + out.getvalue()


def _head_to_head(name: str, opponent: str, games: int, points: float) -> HeadToHead:
    low, high = wilson(points, games)
    return {
        "name": name,
        "opponent": opponent,
        "games": games,
        "score": round(points / games, 4),
        "low": round(low, 4),
        "high": round(high, 4),
    }


def _tidy(wins: float) -> float:
    wins = round(wins, 6)
    return int(wins) if wins.is_integer() else wins
