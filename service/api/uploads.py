"""Replays sent to be audited. One can take 16 MiB to hold, and many times that to parse."""

import threading
from collections import Counter
from collections.abc import Collection

from flask import Request

from domain.errors import RuleViolation
from service.api import bodies
from service.api.routing import Call
from service.offload import in_background
from service.replays import NotAReplay, Report, read_replay, verify
from service.replays.saved_json import unpacked

_MOST_HELD = 8 * bodies.REPLAY_LIMIT
_MOST_HELD_FOR_ONE = 2 * bodies.REPLAY_LIMIT
_BYTES_AN_EVENT = 200


class Uploads:
    """Only bytes that have arrived count against a process, so a slow sender holds up nobody."""

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()
        self._auditing = threading.Lock()

    def audit(self, call: Call, request: Request, trusted: Collection[str]) -> Report:
        mine = 0

        def hold(size: int) -> None:
            nonlocal mine
            total, own = self._held.total() + size, self._held[call.address] + size
            if total > _MOST_HELD or own > _MOST_HELD_FOR_ONE:
                detail = "too many replays are being audited; try again, or use `roost verify`"
                raise RuleViolation("unavailable", detail, retry_after=5)
            mine, self._held[call.address] = mine + size, own

        try:
            sent = bodies.read_bytes(request, bodies.REPLAY_LIMIT, hold)
            raw = unpacked(sent, bodies.REPLAY_LIMIT)
            call.charge_for_audit(events := len(raw) // _BYTES_AN_EVENT)
            hold(max(len(raw) - len(sent), 0))
            with self._auditing:
                return in_background(
                    events, lambda: verify(read_replay(raw, bodies.REPLAY_LIMIT), (), trusted)
                )
        except NotAReplay as error:
            raise RuleViolation(error.kind, str(error)) from None
        finally:
            self._held -= Counter({call.address: mine})
