"""What the audit of a ladder finds."""

from dataclasses import dataclass, field
from typing import TypedDict


class Finding(TypedDict):
    """`rule` is a number in docs/ladder-evidence.md. `game` is None if no one game is meant."""

    rule: int
    game: str | None
    detail: str


@dataclass
class Findings:
    """A problem makes a ladder unsound. A caution says what rests on the server's word."""

    problems: list[Finding] = field(default_factory=list)
    cautions: list[Finding] = field(default_factory=list)

    def problem(self, rule: int, detail: str, game: str | None = None) -> None:
        self.problems.append({"rule": rule, "game": game, "detail": detail})

    def caution(self, rule: int, detail: str, game: str | None = None) -> None:
        self.cautions.append({"rule": rule, "game": game, "detail": detail})
