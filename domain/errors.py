"""The errors that the domain raises."""

from typing import Literal

Code = Literal[
    "forbidden", "not_running", "stale", "not_your_turn", "illegal_move", "seat_taken", "invalid"
]


class RuleViolation(Exception):
    """The rules refused a request, and nothing changed.

    `detail` names the cause and the fix. It never holds a secret.
    """

    def __init__(self, code: Code, detail: str, *, field: str | None = None) -> None:
        super().__init__(detail)
        self.code: Code = code
        self.detail = detail
        self.field = field


def invalid(field: str, detail: str) -> RuleViolation:
    """Make the error for a field that has a bad value."""
    return RuleViolation("invalid", f"{field}: {detail}", field=field)


class TooNew(Exception):
    """A log needs something that only a newer Roost has. That does not mean it is damaged."""

    def __init__(self, needed: str) -> None:
        super().__init__(needed)

    def __str__(self) -> str:
        return f"the game is too new for this Roost, which lacks {self.args[0]}; upgrade Roost"
