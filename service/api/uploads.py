"""Replays sent to be audited. One can take 16 MiB to hold, and many times that to parse."""

import threading
import traceback
from collections import Counter
from collections.abc import Collection
from functools import partial

from flask import Request

from roost.evidence.verifier.game import NotAReplay, Report, read_replay, verify
from roost.evidence.verifier.game.saved_json import unpacked
from service.api import bodies
from service.common.offload import AUDIT_WORK, in_background, in_thread
from service.errors import RequestError
from service.limits.meter import Meter

_MOST_HELD = 8 * bodies.REPLAY_LIMIT
_MOST_HELD_FOR_ONE = 2 * bodies.REPLAY_LIMIT
_BYTES_AN_EVENT = 200


class Uploads:
    """Bounds the memory that uploads take in a process.

    Only bytes that have arrived count, so a slow sender holds up nobody. A replay waits as it was
    sent, and only one at a time is unpacked and parsed.
    """

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()
        self._auditing = threading.Lock()

    def audit(
        self, address: str, meter: Meter, request: Request, trusted: Collection[str]
    ) -> Report:
        """Read the replay in a request's body, and verify it against the `trusted` keys."""
        mine = 0

        def hold(size: int) -> None:
            nonlocal mine
            total, own = self._held.total() + size, self._held[address] + size
            if total > _MOST_HELD or own > _MOST_HELD_FOR_ONE:
                detail = "too many replays are being audited; try again, or use `roost verify`"
                raise RequestError("unavailable", detail, retry_after=5)
            mine, self._held[address] = mine + size, own

        try:
            sent = bodies.read_bytes(request, bodies.REPLAY_LIMIT, hold)
            # All uploads share one caller's time, or each new address would bring more of it.
            with self._auditing, meter.slot("uploads", may_refuse=False):
                return self._audit(sent, trusted)
        finally:
            self._held -= Counter({address: mine})

    def _audit(self, sent: bytes, trusted: Collection[str]) -> Report:
        limit = bodies.REPLAY_LIMIT
        try:
            raw = in_thread(partial(unpacked, sent, limit))
            work = len(raw) // _BYTES_AN_EVENT * AUDIT_WORK
            return in_background(work, lambda: verify(read_replay(raw, limit), (), trusted))
        except Exception as error:
            # An error keeps its frames' variables alive, and it outlasts the lock.
            raw = b""
            traceback.clear_frames(error.__traceback__)
            error.__context__ = None
            if isinstance(error, NotAReplay):
                raise RequestError(error.kind, str(error)) from None
            raise
