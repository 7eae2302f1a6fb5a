"""What the audit of a ladder finds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypedDict, get_args

CautionKind = Literal["voided", "forfeit", "removal", "terms", "key", "game", "uncounted", "other"]


class Finding(TypedDict):
    """`rule` is a number in docs/spec/ladder-log.md. `game` is None if no one game is meant."""

    rule: int
    game: str | None
    detail: str


class Caution(Finding):
    """`gained` has the rows of the standings that are better off for it, where that is known."""

    kind: CautionKind
    gained: list[str]


class Total(TypedDict):
    """The cautions of one kind: how many games or other things, and how often each row gained."""

    kind: CautionKind
    count: int
    gained: dict[str, int]


@dataclass
class Findings:
    """A problem makes a ladder unsound. A caution marks what a dishonest server could have used."""

    problems: list[Finding] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)

    def problem(self, rule: int, detail: str, game: str | None = None) -> None:
        self.problems.append({"rule": rule, "game": game, "detail": detail})

    def caution(
        self,
        rule: int,
        detail: str,
        game: str | None = None,
        kind: CautionKind = "other",
        gained: Iterable[str] = (),
    ) -> None:
        finding: Finding = {"rule": rule, "game": game, "detail": detail}
        self.cautions.append({**finding, "kind": kind, "gained": list(gained)})

    def totals(self) -> list[Total]:
        totals: list[Total] = []
        for kind in get_args(CautionKind):
            own = {it["game"] or it["detail"]: it for it in self.cautions if it["kind"] == kind}
            gained = Counter(row for caution in own.values() for row in caution["gained"])
            if own:
                totals.append(
                    {"kind": kind, "count": len(own), "gained": dict(gained.most_common())}
                )
        return totals
