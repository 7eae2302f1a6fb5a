"""What the current request has used. Code at any depth reports here, and the edge charges for it.

Reporting never waits and never refuses. Outside a request, as in a worker, nothing is counted.
"""

from contextvars import ContextVar, Token

_current: ContextVar["Usage | None"] = ContextVar("usage", default=None)


class Usage:
    """One request's use. It is the current one inside `with usage:`."""

    def __init__(self) -> None:
        self.stored_bytes = 0
        self.work = 0  # in events folded, or in what takes as long
        self._outer: Token[Usage | None]

    def __enter__(self) -> "Usage":
        self._outer = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._outer)


def note_work(events: int) -> None:
    if usage := _current.get():
        usage.work += events


def note_stored(size: int) -> None:
    if usage := _current.get():
        usage.stored_bytes += size
