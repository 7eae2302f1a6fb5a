"""Waiting out a server's outage, in a command that runs for long."""

from collections.abc import Iterator
from contextlib import contextmanager

from roost.client import Refused, Unreachable
from roost.runner.output import say


class Outages:
    """Says once that the server is down, with `comfort`, and once that it is back."""

    def __init__(self, comfort: str = "an outage costs no move") -> None:
        self.is_down = False
        self._comfort = comfort

    @contextmanager
    def tolerated(self) -> Iterator[None]:
        """End the block quietly if the server does not answer, or asks for a pause."""
        try:
            yield
        except (Unreachable, Refused) as error:
            if isinstance(error, Refused) and error.code != "rate_limited":
                raise
            if not self.is_down:
                say(f"{error}. Waiting for it; {self._comfort}.")
            self.is_down = True
        else:
            if self.is_down:
                say("The server is back.")
            self.is_down = False
