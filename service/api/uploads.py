"""Large bodies: replays that are sent to be audited, and bots that are handed in."""

import io
import threading
import traceback
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import FormDataParser

from roost.evidence.protocol import submissions
from roost.evidence.verifier.game import NotAReplay, Report, read_replay, verify
from roost.evidence.verifier.game.saved_json import unpacked
from service.api import bodies
from service.common.offload import AUDIT_WORK, in_background, in_thread
from service.errors import RequestError, invalid
from service.limits.meter import Meter

_MOST_HELD = 8 * bodies.REPLAY_LIMIT
_MOST_HELD_FOR_ONE = 2 * bodies.REPLAY_LIMIT
_BYTES_AN_EVENT = 200
_SUBMISSION_LIMIT = submissions.MOST_BYTES + 1024 * 1024


class Uploads:
    """Bounds the memory that uploads take in a process.

    Only bytes that have arrived count, so a slow sender holds up nobody. A body waits as it was
    sent, and only one at a time is unpacked and parsed.
    """

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()
        self._working = threading.Lock()

    def audit(
        self, address: str, meter: Meter, request: Request, trusted: Collection[str]
    ) -> Report:
        """Read the replay in a request's body, and verify it against the `trusted` keys."""
        with self._reading(address, meter, request, bodies.REPLAY_LIMIT) as sent:
            return self._audit(sent, trusted)

    def submission(self, address: str, meter: Meter, request: Request) -> bytes:
        """Read the files in a request's form, and return their zip."""
        with self._reading(address, meter, request, _SUBMISSION_LIMIT) as sent:
            kind = request.mimetype, len(sent), request.mimetype_params
            try:
                return in_thread(lambda: submissions.pack(_files_in(sent, *kind)))
            except submissions.BadSubmission as error:
                raise invalid("file", str(error)) from None

    @contextmanager
    def _reading(self, address: str, meter: Meter, request: Request, limit: int) -> Iterator[bytes]:
        """Give a body when it has arrived, and it is this request's turn to work on one."""
        mine = 0

        def hold(size: int) -> None:
            nonlocal mine
            total, own = self._held.total() + size, self._held[address] + size
            if total > _MOST_HELD or own > _MOST_HELD_FOR_ONE:
                detail = "too many uploads are under way; try again, or audit with `roost verify`"
                raise RequestError("unavailable", detail, retry_after=5)
            mine, self._held[address] = mine + size, own

        try:
            sent = bodies.read_bytes(request, limit, hold)
            # All uploads share one caller's time, or each new address would bring more of it.
            with self._working, meter.slot("uploads", may_refuse=False):
                yield sent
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


def _files_in(
    sent: bytes, mimetype: str, length: int, options: dict[str, str]
) -> list[submissions.File]:
    parser = FormDataParser(lambda **_: io.BytesIO(), max_form_parts=5 * submissions.MOST_FILES)  # type: ignore[arg-type]
    try:
        _, _, files = parser.parse(io.BytesIO(sent), mimetype, length, options)
    except RequestEntityTooLarge:
        raise invalid("file", f"a submission has at most {submissions.MOST_FILES} files") from None
    if "file" not in files:
        raise invalid("file", "send a form with such a part, as `curl -F file=@bot.py` does")
    return [(file.filename or "", file.read()) for file in files.getlist("file")]
