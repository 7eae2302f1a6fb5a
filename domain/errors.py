"""The errors that the domain raises."""

from typing import Literal

Code = Literal[
    "bad_json",
    "unauthorized",
    "not_seated",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "not_running",
    "stale",
    "not_your_turn",
    "illegal_move",
    "not_finished",
    "seat_taken",
    "name_taken",
    "too_large",
    "invalid",
    "key_reused",
    "rate_limited",
    "internal",
    "unavailable",
]


class RuleViolation(Exception):
    """A request was refused, and nothing changed.

    `detail` names the cause and the fix. It never holds a secret.
    """

    def __init__(
        self, code: Code, detail: str, *, field: str | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(detail)
        self.code: Code = code
        self.detail = detail
        self.field = field
        self.retry_after = retry_after


def invalid(field: str, detail: str) -> RuleViolation:
    """Make the error for a field that has a bad value."""
    return RuleViolation("invalid", f"{field}: {detail}", field=field)


class TooNew(Exception):
    """A log needs something that only a newer Roost has. That does not mean it is damaged."""

    def __init__(self, needed: str) -> None:
        super().__init__(needed)

    def __str__(self) -> str:
        return f"the game is too new for this Roost, which lacks {self.args[0]}; upgrade Roost"
