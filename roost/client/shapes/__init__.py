"""The types of the server's answers. They are plain dicts, and may gain fields.

What differs between games (`view`, `options`, a move, an event's `data`) is in /openapi.json.
docs/reference/fields.md says what each field means.

The answer to a join or a move is a `Snapshot` that also has a `receipt`, and `events` with the
`prev`, `salts` and `opened` that prove them. Servers of release 1.0 send no `rules`, `default_move`
or `seat_key`, no proof, and no `events` for a join.
"""

from roost.client.shapes.analysis import Analysis
from roost.client.shapes.audits import Dispute, Problem, PublicKey, Report
from roost.client.shapes.feed import FeedEntry, FeedPage
from roost.client.shapes.games import (
    Event,
    GameSummary,
    Hint,
    Receipt,
    Result,
    Rules,
    Seat,
    Snapshot,
)
from roost.client.shapes.history import DisputeSummary, Filters, GameRecord, LadderRecord, Profile
from roost.client.shapes.ladders import (
    ClassList,
    HeadToHead,
    Ladder,
    LadderSummary,
    Ruling,
    RunnerNews,
    Standing,
    Submission,
    Submissions,
    Verdict,
)
from roost.client.shapes.players import NewToken, Player, Token

__all__ = [
    "Analysis",
    "ClassList",
    "Dispute",
    "DisputeSummary",
    "Event",
    "FeedEntry",
    "FeedPage",
    "Filters",
    "GameRecord",
    "GameSummary",
    "HeadToHead",
    "Hint",
    "Ladder",
    "LadderRecord",
    "LadderSummary",
    "NewToken",
    "Player",
    "Problem",
    "Profile",
    "PublicKey",
    "Receipt",
    "Report",
    "Result",
    "Rules",
    "Ruling",
    "RunnerNews",
    "Seat",
    "Snapshot",
    "Standing",
    "Submission",
    "Submissions",
    "Token",
    "Verdict",
]
