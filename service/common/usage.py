"""What the current request uses: time for costly work, and room in the store.

Code at any depth reports here, without knowing who the caller is. Outside a request, such as in a
worker, nothing is counted and nothing waits.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from contextvars import ContextVar, Token
from typing import TypeVar

from service.common.stopwatch import Stopwatch

T = TypeVar("T")

Turn = Callable[[], AbstractContextManager[Stopwatch]]
"""Waits until the caller may do costly work, and charges them what the stopwatch then shows."""

_CHEAP_EVENTS = 1000

_current: ContextVar["Usage | None"] = ContextVar("usage", default=None)


class Usage:
    """One request's use. It is the current one inside `with usage:`."""

    def __init__(self, turn: Turn) -> None:
        self.stored_bytes = 0
        self.stopwatch: Stopwatch | None = None  # while it has its turn
        self._take_turn = turn
        self._outer: Token[Usage | None]

    def __enter__(self) -> "Usage":
        self._outer = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._outer)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Do costly work, once it is the caller's turn. Work inside it does not wait again."""
        if self.stopwatch:
            yield
            return
        with self._take_turn() as self.stopwatch:
            try:
                yield
            finally:
                self.stopwatch = None

    def of_stream(self, chunks: Iterator[T], *, is_costly: bool) -> Iterator[T]:
        """Count the making of a streamed answer. No turn is held while a chunk is being sent."""
        with closing(chunks) if isinstance(chunks, Generator) else nullcontext():
            while True:
                with self, self.turn() if is_costly else nullcontext():
                    chunk = next(chunks, None)
                if chunk is None:
                    return
                yield chunk


def costly(events: int) -> AbstractContextManager[None]:
    """Mark work on so many events. If they are many, it waits for the caller's turn."""
    usage = _current.get()
    return usage.turn() if usage and events > _CHEAP_EVENTS else nullcontext()


def note_thread_seconds(seconds: float) -> None:
    """Add to the current turn the processor time that another thread has spent on it."""
    if (usage := _current.get()) and usage.stopwatch:
        usage.stopwatch.seconds += seconds


def note_stored(size: int) -> None:
    if usage := _current.get():
        usage.stored_bytes += size
