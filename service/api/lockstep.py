"""Requests that arrive together go through each stage together.

One request runs more code than the processor's caches hold, so requests served one after another
each start cold. Taking turns between stages lets all but the first run warm.
"""

import time


class Lockstep:
    def __init__(self) -> None:
        self._under_way = 0

    def __enter__(self) -> None:
        self._under_way += 1

    def __exit__(self, *_: object) -> None:
        self._under_way -= 1

    def next_stage(self) -> None:
        if self._under_way > 1:
            time.sleep(0)  # under gevent: go behind all that is ready to run


lockstep = Lockstep()
