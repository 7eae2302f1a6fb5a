"""A request as a route's handler gets it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

from flask import Response

from service.api import streaming
from service.api.streaming import OpenStreams
from service.api.uploads import Uploads
from service.limits.meter import Meter
from service.players.caller import Caller

T = TypeVar("T")


@dataclass
class Call:
    """Who sent a request, its validated body and query, and what the edge does for its handler."""

    caller: Caller
    body: Any
    query: Any
    address: str
    meter: Meter
    uploads: Uploads
    open_streams: OpenStreams
    present: Callable[[object], Any]
    """Gives a result as the caller may see it. What a handler returns goes through this anyway."""
    check_token: Callable[[], object]
    """Refuses a caller who has been banned, or whose token has ended, since the request began."""

    def checked(self, feed: Iterator[T]) -> Generator[T, None, None]:
        """Yield what a feed yields, for as long as the caller's token holds."""
        with closing(feed) if isinstance(feed, Generator) else nullcontext():
            for item in feed:
                self.check_token()
                yield item

    @contextmanager
    def long_poll(self) -> Iterator[None]:
        """Count the request among the open streams while it waits. Waiting takes no slot."""
        self.meter.leave_slot()
        release = self.open_streams.reserve(self.address)
        try:
            yield
        finally:
            release()

    def stream(self, chunks: Iterator[bytes], *, rests: bool = True) -> Response:
        """Return a response that sends `chunks` as server-sent events."""
        response = streaming.event_stream(self.meter.paced(self.checked(chunks), rests=rests))
        response.call_on_close(self.open_streams.reserve(self.address))
        return response
