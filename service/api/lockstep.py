"""Makes concurrent requests go through each stage of handling together, which is faster.

A request calls `next_stage` between stages, and the other requests then catch up with it.
This helps in two ways:

- One request uses more code and data than the processor's L2 cache holds. When several requests run
  the same stage one after another, all but the first find that stage in the cache.
- The requests reach Redis together, so more of them share one round trip and one fsync.

docs/performance.md has the measurements, and `./run bench lockstep` compares on with off.
"""

import time


class Lockstep:
    """Counts the requests in progress. Handle each request inside `with lockstep:`."""

    def __init__(self) -> None:
        self._in_progress = 0

    def __enter__(self) -> None:
        self._in_progress += 1

    def __exit__(self, *_: object) -> None:
        self._in_progress -= 1

    def next_stage(self) -> None:
        """Let the other requests run first. A request that is alone does not wait."""
        if self._in_progress > 1:
            time.sleep(0)  # under gevent, this yields to every greenlet that is ready


lockstep = Lockstep()
