"""The ways in which a call fails."""

from pathlib import Path
from typing import Any, TypeGuard


class Refused(Exception):
    """The server refused the request. `code` is stable; `detail` says why, and what to do.

    A move that came after the clock had moved has a `note`, signed, of when it arrived.
    """

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        field: str | None = None,
        retry_after: float | None = None,
        note: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(status, code, detail, field, retry_after)
        self.status = status
        self.code = code
        self.detail = detail
        self.field = field
        self.retry_after = retry_after
        self.note = note

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Mismatch(Exception):
    """The server's answer contradicts what was sent, or what it signed before. Do not play on.

    `evidence` holds the request and the answer. `path` is where it is saved, if it could be.
    On a ladder it holds `ladder` and `checkpoints`, and `game_id` is empty if no one game is meant.
    """

    def __init__(
        self, game_id: str, problem: str, evidence: dict[str, Any], path: Path | None
    ) -> None:
        super().__init__(game_id, problem, evidence, path)
        self.game_id = game_id
        self.problem = problem
        self.evidence = evidence
        self.path = path

    def __str__(self) -> str:
        saved = f"is in {self.path}" if self.path else "could not be saved"
        ladder = self.evidence.get("ladder")
        where = f"on ladder {ladder}" if ladder else f"in game {self.game_id}"
        return f"the server cannot be trusted {where}: {self.problem}. The evidence {saved}"


class Unreachable(ConnectionError):
    """No Roost server answered in time. The request may or may not have taken effect."""


def is_temporary(outcome: object) -> TypeGuard[Exception]:
    """Say whether a call failed in a way that trying again later may mend."""
    if isinstance(outcome, Refused):
        return outcome.code in ("rate_limited", "unavailable")
    return isinstance(outcome, Unreachable)
