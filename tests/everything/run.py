"""One run: a deployment, its model, and the one way in which steps send requests."""

import logging
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from random import Random
from unittest.mock import patch

from service.storage import ladder_summaries, ladders
from tests.everything import web
from tests.everything.adapter import Deployment, patient_archive
from tests.everything.answers import check_answer
from tests.everything.control import Time, seeded_server
from tests.everything.limits import ARCHIVE_AFTER, LIMITS, RATE_SECONDS, StorageLimit
from tests.everything.match_queue import MatchQueue
from tests.everything.model import Model
from tests.everything.stored import Stored
from tests.everything.web import Request

_MOST_JOBS = 300
_LINES_SHOWN = 40


class Fault(AssertionError):
    """The service broke an invariant."""


@dataclass
class Findings:
    """What all the runs of one search found. With `keep_going`, a fault does not end its run."""

    keep_going: bool = False
    faults: dict = field(default_factory=dict)
    """The report on each kind of fault, from the run that met it soonest."""
    origin: str = ""
    """The options with which the benchmark repeats the part of the search that is under way."""
    steps: int = 0
    routes: set = field(default_factory=set)
    driven: Counter = field(default_factory=Counter)
    reached: Counter = field(default_factory=Counter)
    """How often each state that is hard to reach was met, such as a limit."""
    _soonest: dict = field(default_factory=dict)

    def add(self, kind, detail, history):
        if len(history) < self._soonest.get(kind, float("inf")):
            self._soonest[kind] = len(history)
            lines = "\n".join(f"    {line}" for line in history[-_LINES_SHOWN:])
            shown = str(detail)[:1500]
            self.faults[kind] = f"{kind}\n  {shown}\n  with {self.origin}, after:\n{lines}"
        if not self.keep_going:
            raise Fault(self.faults[kind])


class _Errors(logging.Handler):
    """Keeps the errors that the service logs. A worker's failure shows nowhere else."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.lines = []

    def emit(self, record):
        self.lines.append(self.format(record))


class Run:
    entry_code = "acorn-42"

    def __init__(self, db, client, seed, findings):
        client.flushall()
        self.findings, self.model, self.dice = findings, Model(), Random(seed)
        self.stored, self.queue = Stored(client), MatchQueue(self)
        self.time = Time(self.stored.note_heartbeat)
        self.history, self.repeatable, self.streams = [], [], []
        self.feed_readers = {}
        self.numbers, self.has_had_outage = count(1), False
        self.shut_outs = 0
        """How many bans and hidings there have been. Each may have ended open streams."""
        self._storage = StorageLimit(self)
        self._others, self._errors, self._reader = set(), _Errors(), self.new_address()
        with ExitStack() as undo:
            self.folder = Path(undo.enter_context(tempfile.TemporaryDirectory()))
            undo.enter_context(self.time.in_control())
            undo.enter_context(seeded_server(seed))
            undo.enter_context(patient_archive())
            for module in (ladders, ladder_summaries):  # so that short ladders forget games too
                undo.enter_context(patch.object(module, "GAMES_KEPT", 2))
            logging.getLogger("roost").addHandler(self._errors)
            undo.callback(logging.getLogger("roost").removeHandler, self._errors)
            self.servers = Deployment(db, self.folder, self.time.clock, LIMITS, ARCHIVE_AFTER)
            undo.callback(self.servers.close)
            undo.callback(lambda: [stream.answer.close() for stream in self.streams])
            self.close = undo.pop_all().close

    @cached_property
    def public_keys(self):
        return [each["key"] for each in self.read(None, "GET /v1/keys").json["keys"]]

    def expect(self, is_true, kind, detail=""):
        """Report a fault of this kind unless `is_true`. Return `is_true`."""
        if not is_true:
            self.findings.add(kind, detail, self.history)
        return is_true

    def same(self, found, wanted, what):
        """Report each field in which two objects differ. A missing field counts as null."""
        if found != wanted:
            for name in sorted({*found, *wanted}):
                detail = f"found {found.get(name)!r}, expected {wanted.get(name)!r}"
                self.expect(found.get(name) == wanted.get(name), f"{what}: wrong {name}", detail)

    def note(self, line):
        self.history.append(f"{self.time.now() % 1e7:9.1f} {line}")

    def new_address(self):
        number = next(self.numbers)
        return f"10.0.{number // 250}.{number % 250 + 1}"

    def chance(self, probability):
        return self.dice.random() < probability

    def pick(self, items):
        """Return one of the items, often one of the last; or None if there are none."""
        items = list(items)
        return self.dice.choice(items[-3:] if self.chance(0.5) else items) if items else None

    def send(self, viewer, request, *, address=None, node=None, token=None):
        """Send a request as a player or, with None, a spectator. Check its answer."""
        player, is_write = self.model.players.get(viewer), not request.route.startswith("GET")
        node = self.dice.randrange(2) if node is None else node
        address = address or (player.address if player else self._reader)
        may_open = self.model.may_open(viewer, request.subject, request.invite)
        app, token = self.servers.apps[node], token or (player and player.token)
        answer = web.send(app, request, token, address, self.findings.driven)
        line = f"{viewer or 'a spectator'} on node {node}: {request} -> {answer.status}"
        if is_write:
            answer.changed = self.catch_up()
            self.note(f"{line} {_outcome(answer)}")
            if not answer.ok:
                kind = f"{request.route} was refused, but changed something"
                self.expect(not answer.changed, kind, answer.changed)
            self._storage.check(address, node, request, answer)
        else:
            self.note(line)
        if answer.status == 429:
            self.findings.reached[answer.json["detail"].partition(";")[0]] += 1
        check_answer(self, viewer, request, answer, may_open)
        if not is_write and request.route != "GET /v1/me/stream":
            self.history.pop()  # reads are many, and would bury the rest
        return answer

    def insist(self, viewer, request, **options):
        """Send a request that only the limits on the rate of requests may refuse."""
        answer = self.send(viewer, request, **options)
        if answer.status == 429 and int(answer.headers["Retry-After"]) <= RATE_SECONDS:
            self.time.advance(RATE_SECONDS)
            answer = self.send(viewer, request, **options)
        self.expect(answer.status != 429, f"{request.route} is refused for a limit", answer.text)
        return answer

    def read(self, viewer, route, subject=None, *, invite=None, node=None, body=None, **query):
        """Read something, from an address that has requests to spare."""
        request = Request(route, subject, body, query, invite=invite)
        answer = self.send(viewer, request, address=self._reader, node=node)
        if answer.status == 429:
            self._reader = self.new_address()
            answer = self.send(viewer, request, address=self._reader, node=node)
        if answer.status == 429:
            answer = self.insist(viewer, request, address=self._reader, node=node)
        if not answer.ok and viewer not in self.model.banned:
            is_expected = answer.status in (403, 404, 409)
            self.expect(is_expected, f"{route} refuses a sound request", answer.text)
        return answer

    def act(self, name, route, subject=None, body=None, *, invite=None, **query):
        """Make a player's request. Some get an Idempotency-Key, and may be repeated later."""
        takes_key = route.startswith("POST") and not route.endswith(("/faults", "/rulings"))
        key = f"key-{next(self.numbers)}" if takes_key and self.chance(0.5) else None
        request = Request(route, subject, body, query, key, invite)
        answer = self.send(name, request)
        if key and answer.ok:
            self.repeatable.append((name, request, answer.json, self.time.now()))
        if answer.status == 429 and "address" in answer.text and self.chance(0.3):
            self.model.players[name].address = self.new_address()
        return answer

    def catch_up(self):
        """Bring the model up to date with the logs, and return what has changed in the store."""
        entries, others = self.stored.news()
        changed = [*self.model.learn(entries), *sorted(others - self._others)]
        self._others = others
        while self._errors.lines:
            error = self._errors.lines.pop()
            self.expect(False, f"the service logged {error.splitlines()[-1][:60]}", error[-1500:])
        return changed

    def pass_time(self, seconds):
        self.note(f"{seconds} s pass")
        self.time.advance(seconds)

    def work(self):
        """Run the workers until nothing is due."""
        self.note("the workers run")
        self.time.advance(0.001)
        self.stored.note_heartbeat(self.time.clock.ms())  # the service has been up all along
        self.servers.trim_feed()
        is_done = any(not self.servers.work() for _ in range(_MOST_JOBS))
        self.catch_up()
        self.expect(is_done, "the workers never finish")


def _outcome(answer):
    """Return a few words on an answer, for the history."""
    shown = answer.json or {}
    if "results" in shown:
        return [result["status"] for result in shown["results"]][:8]
    return shown.get("detail") or (shown.get("table") or shown).get("id", "")
