"""Types of answers: ladders. `./run generate` writes this file; do not edit it."""

from typing import Any, Literal, NotRequired, TypedDict


class Standing(TypedDict):
    rank: int | None
    name: str
    elo: int | None
    elo_interval: list[int] | None
    games: int
    wins: float
    missed: int
    forfeits: int
    timeouts: int
    thinking_seconds: float
    faults: int
    player: str
    version: str | None
    kind: Literal["player", "bot"]
    status: Literal["entered", "left", "benched", "removed"]
    rating: float
    uncertainty: float
    games_playing: int
    first_paired_at: str | None
    last_paired_at: str | None


class Verdict(TypedDict):
    leader: str | None
    significant: bool
    sentence: str


class HeadToHead(TypedDict):
    name: str
    opponent: str
    games: int
    score: float
    low: float
    high: float


class LadderSummary(TypedDict):
    id: str
    name: str
    game: str
    players: int
    games: int
    move_seconds: int
    concurrency: int
    wait_for_player: bool
    creator: str
    bots: list[str]
    allowed: list[str] | None
    schedule: Literal["open", "round_robin"]
    private: bool
    unlimited: bool
    games_per_hour: int | None
    starts_at: str | None
    ends_at: str | None
    grace_seconds: int
    paused: bool
    needs_code: bool
    signed_entries: bool
    scoring: Literal[1, 2]
    invitations: bool
    hosted: bool
    hide_names: bool
    games_played: int
    status: Literal["running", "finished", "stopped"]
    phase: Literal["waiting", "playing", "paused", "over"]
    created_at: str
    bots_rest_until: str | None


class Ladder(LadderSummary):
    seq: int
    has_started: bool
    standings: list[Standing]
    verdict: Verdict
    head_to_head: list[HeadToHead]
    history: list[dict[str, Any]]
    playing: list[str]
    uncounted: list[dict[str, str]]


class Ruling(TypedDict):
    type: Literal["ruled"]
    dispute: str
    game: str
    name: str
    status: Literal["upheld", "rejected"]
    ruling: str
    by: Literal["host", "operator"]
    at: str


class ClassList(TypedDict):
    names: list[str]
    student_ids: dict[str, str]
    columns: list[str]


class Submission(TypedDict):
    id: str
    name: str
    version: str
    digest: str
    submitted_at: str
    by: Literal["author", "host"]
    status: Literal["waiting", "passed", "failed", "skipped"]
    trial: str | None
    has_files: bool
    errors: NotRequired[str]


class Submissions(TypedDict):
    submissions: list[Submission]
    has_runner: bool


class RunnerNews(TypedDict):
    revision: int
    seq: int
    now: str
