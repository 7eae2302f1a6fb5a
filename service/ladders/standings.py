"""A ladder with its standings, as the API shows it."""

from collections import Counter
from itertools import islice
from typing import Literal, TypedDict

from domain.ladders.records import Absence
from domain.ladders.standings import HeadToHead, Row, Verdict
from domain.ladders.state import Ladder
from domain.ladders.views import LadderSummary, summary
from service.common.offload import in_background
from service.ladders.scores import Scores

_MOST_UNCOUNTED = 100


class Standing(Row):
    """`elo` is 0 for the average entrant, and `elo_interval` is its 95% interval, low and high.

    Both are null until a game is counted. `rating` is openskill's, which depends on the order of
    the results; `uncertainty` is one standard deviation of it. A shared win counts as a fraction.
    `games` are those rated, and `games_playing` those under way.
    """

    player: str
    version: str | None
    kind: Literal["player", "bot"]
    status: Literal["entered", Absence]
    rating: float
    uncertainty: float
    games_playing: int


class RatingsAt(TypedDict):
    """The ratings, by name, after so many rated games."""

    games_played: int
    ratings: dict[str, float]


class Uncounted(TypedDict):
    """A game that is not rated, and why."""

    game: str
    reason: str


class LadderDetail(LadderSummary):
    """Standings are in order of `elo`. `uncounted` has the latest 100, the log all.

    `seq` is that of the newest record that is counted here.
    """

    seq: int
    standings: list[Standing]
    verdict: Verdict
    head_to_head: list[HeadToHead]
    history: list[RatingsAt]
    playing: list[str]
    uncounted: list[Uncounted]


def detail(ladder: Ladder, known: Scores | None = None) -> LadderDetail:
    """Return a ladder with its standings. `known` scores are brought up to date and used."""
    scores = known or Scores()
    # All is copied first: the ladder may move on while its scores are worked out.
    shown, new, playing = summary(ladder), scores.take_new_results(ladder), list(ladder.playing)
    seq = ladder.seq
    rows = {name: (row, ladder.status_of(row)) for name, row in list(ladder.rows.items())}
    busy = Counter(name for game in playing for name in ladder.games[game].seated_rows)
    uncounted = list(islice(reversed(ladder.uncounted.items()), _MOST_UNCOUNTED))[::-1]
    in_background(len(new) + len(rows) ** 2, lambda: scores.update(list(rows), new))
    ratings = scores.ratings

    def standing(row: Row) -> Standing:
        (own, status), skill = rows[row["name"]], ratings.skill[row["name"]]
        return {
            **row,
            "player": own.player,
            "version": own.version,
            "kind": own.kind,
            "status": status,
            "rating": round(skill.mu, 3),
            "uncertainty": round(skill.sigma, 3),
            "games_playing": busy[row["name"]],
        }

    history = dict([*ratings.history, (ratings.counted, ratings.now())])
    return {
        **shown,
        "seq": seq,
        "standings": list(map(standing, scores.standings.rows)),
        "verdict": scores.standings.verdict,
        "head_to_head": scores.head_to_head,
        "history": [{"games_played": n, "ratings": at} for n, at in history.items() if n],
        "playing": playing,
        "uncounted": [{"game": game, "reason": reason} for game, reason in uncounted],
    }
