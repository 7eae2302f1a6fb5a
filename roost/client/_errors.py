"""The two ways in which a call fails."""


class Refused(Exception):
    """The server refused the request. `code` is stable; `detail` says why, and what to do."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        field: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(status, code, detail, field, retry_after)
        self.status = status
        self.code = code
        self.detail = detail
        self.field = field
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Unreachable(ConnectionError):
    """No Roost server answered in time. The request may or may not have taken effect."""
