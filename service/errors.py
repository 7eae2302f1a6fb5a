"""The errors of the service. A broken rule of a game is `domain.errors.RuleViolation`."""

from collections.abc import Mapping
from typing import Any, Literal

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


class RequestError(Exception):
    """A refused request. `detail` names the cause and the fix, and never holds a secret."""

    def __init__(
        self, code: Code, detail: str, *, field: str | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(detail)
        self.code: Code = code
        self.detail = detail
        self.field = field
        self.retry_after = retry_after


class LateCommand(RequestError):
    """A move that came after the clock had moved. `note` is the signed word on when it arrived."""

    def __init__(self, code: Code, detail: str, note: Mapping[str, Any]) -> None:
        super().__init__(code, detail)
        self.note = note


def invalid(field: str, detail: str) -> RequestError:
    """Return the error for a bad value in one field of a request."""
    return RequestError("invalid", f"{field}: {detail}", field=field)


class StoreUnavailable(Exception):
    """The store cannot serve a request now. Time or an operator can fix that."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"the store is unavailable ({cause}); repeat the request, with the same key if any"
        )
        self.cause = cause


class ArchiveUnavailable(StoreUnavailable):
    """The archive cannot serve a request now. Games that are in Redis are not affected.

    Callers of the API read `cause`. `reason` is for the operator, and may name hosts and users.
    """

    def __init__(self, cause: str, reason: str | None = None) -> None:
        super().__init__(cause)
        self.reason = f"{cause}: {reason}" if reason else cause

    def __str__(self) -> str:
        return f"the archive of finished games is unavailable ({self.cause}); try again later"


class StoreFull(StoreUnavailable):
    """The store has reached its memory limit. It can be read, but takes no writes."""

    def __init__(self) -> None:
        super().__init__("it is out of memory")


def is_outage(error: object) -> bool:
    """Return whether an error would hit every game, and not only the one that raised it."""
    return isinstance(error, StoreUnavailable) and not isinstance(error, ArchiveUnavailable)


class CorruptLog(Exception):
    """What is stored for a game, a ladder or a game's disputes cannot be read."""


class StartupError(Exception):
    """A command cannot start. The message is one line for the operator: the cause and the fix."""
