"""Optimistic concurrency: the one loop through which every log grows."""

import time
from collections.abc import Callable
from typing import TypeVar

from service.errors import StoreUnavailable

State = TypeVar("State")
Change = TypeVar("Change")

_RETRY_SECONDS = 10


def load_decide_append(
    load: Callable[[], State],
    decide: Callable[[State], Change],
    append: Callable[[Change], bool],
    subject: str,
) -> Change:
    """Load the state, decide on a change and append it. Return the change that was stored.

    There are no locks. `append` returns False if another writer came first, and the loop then
    starts again. It also returns False if its own write was stored but the reply was lost, so
    `decide` must recognise a change that has been made already.
    """
    give_up = time.monotonic() + _RETRY_SECONDS
    while time.monotonic() < give_up:
        change = decide(load())
        if append(change):
            return change
    raise StoreUnavailable(f"{subject} changes too fast")
