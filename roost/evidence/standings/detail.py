"""A ladder with its standings, as the API shows it."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Literal, TypedDict, cast

from domain.ladders.records import Absence
from domain.ladders.state import MOST_UNCOUNTED, Ladder
from domain.ladders.views import LadderSummary, summary
from domain.log.timestamps import Timestamp
from roost.evidence.standings.aliases import NO_ALIASES, Aliases
from roost.evidence.standings.ranking import HeadToHead, Row, Verdict, head_to_head, standings
from roost.evidence.standings.ratings import Skill
from roost.evidence.standings.scores import Scores

_WITHOUT_NAMES = (
    *("id", "game", "players", "games", "move_seconds", "concurrency", "wait_for_player", "bots"),
    *("schedule", "private", "unlimited", "games_per_hour", "starts_at", "ends_at", "paused"),
    *("grace_seconds", "needs_code", "games_played", "status", "phase", "created_at"),
    *("bots_rest_until", "signed_entries", "scoring", "invitations", "hosted", "hide_names"),
)
"""The fields of a summary that are shown as they are. A new one is not shown until named."""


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
    first_paired_at: Timestamp | None
    last_paired_at: Timestamp | None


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
    has_started: bool
    standings: list[Standing]
    verdict: Verdict
    head_to_head: list[HeadToHead]
    history: list[RatingsAt]
    playing: list[str]
    uncounted: list[Uncounted]


def shown_summary(
    ladder: LadderSummary, aliases: Aliases, entrants: Iterable[str] = ()
) -> LadderSummary:
    """Put in the aliases. Release 1.1's verifier expects each that it sees in the name too."""
    allowed, fields = ladder["allowed"], cast(dict[str, object], ladder)
    shown = {
        "name": aliases.text(ladder["name"], ladder["creator"], *(allowed or ()), *entrants),
        "creator": aliases.name(ladder["creator"]),
        "allowed": allowed and list(map(aliases.name, allowed)),
    }
    return cast(LadderSummary, {field: fields[field] for field in _WITHOUT_NAMES} | shown)


def detail(ladder: Ladder, aliases: Aliases = NO_ALIASES) -> LadderDetail:
    """Return a whole ladder with its standings."""
    scores = Scores()
    scores.follow(ladder)
    return prepare_detail(ladder, scores, aliases)()


def prepare_detail(ladder: Ladder, scores: Scores, aliases: Aliases) -> Callable[[], LadderDetail]:
    """Copy what the standings need, and return the function that works them out.

    So the ladder and its scores may move on while that function runs.
    """
    seq, about, playing = (
        ladder.seq,
        shown_summary(summary(ladder), aliases, ladder.entrants),
        list(ladder.playing),
    )
    rows, tally, ratings = aliases.rows(ladder.rows.values()), scores.tally.copy(), scores.ratings
    skills = ratings.skills.copy()
    history = dict([*ratings.history, (ratings.counted, ratings.now())])
    statuses = {name: ladder.status_of(ladder.rows[name]) for name in rows}
    busy = Counter(name for game in playing for name in ladder.games[game].seated_rows)
    uncounted = list(islice(reversed(ladder.uncounted.items()), MOST_UNCOUNTED))[::-1]
    has_started, gone = ladder.has_started, None
    if (about["scoring"], about["schedule"]) == (2, "open"):
        gone = {name for name, row in ladder.rows.items() if ladder.left_early(row)}

    def shown(name: str) -> str:
        return rows[name].name

    def standing(row: Row) -> Standing:
        name = row["name"]
        skill = skills.get(name, Skill())
        return {
            **row,
            "name": shown(name),
            "player": rows[name].player,
            "version": rows[name].version,
            "kind": rows[name].kind,
            "status": statuses[name],
            "rating": round(skill.mu, 3),
            "uncertainty": round(skill.sigma, 3),
            "games_playing": busy[name],
            "first_paired_at": rows[name].first_paired_at,
            "last_paired_at": rows[name].last_paired_at,
        }

    def work_out() -> LadderDetail:
        table = standings(tally, rows, shown, gone)
        return {
            **about,
            "seq": seq,
            "has_started": has_started,
            "standings": list(map(standing, table.rows)),
            "verdict": table.verdict,
            "head_to_head": [
                {**pair, "name": shown(pair["name"]), "opponent": shown(pair["opponent"])}
                for pair in head_to_head(tally)
            ],
            "history": [
                {"games_played": games, "ratings": {shown(name): it for name, it in at.items()}}
                for games, at in history.items()
                if games
            ],
            "playing": playing,
            "uncounted": [{"game": game, "reason": reason} for game, reason in uncounted],
        }

    return work_out
