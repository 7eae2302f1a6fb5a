"""Runs a hosted ladder: tries each new submission, and keeps every entrant playing."""

import hashlib
import math
import threading
import time
from collections import defaultdict
from concurrent.futures import Future
from datetime import datetime
from queue import SimpleQueue

from roost.client import Client, Mismatch
from roost.client.shapes import Ladder, Submission
from roost.hosting.entrant import HostedEntrant
from roost.hosting.hosted_bot import ErrorLog
from roost.hosting.trials import play_trial
from roost.hosting.workshop import Workshop
from roost.runner.outages import Outages
from roost.runner.output import games_so_far, say

_CALL_SECONDS = 1
_TRIALS_AT_ONCE = 4
_RETRY_SECONDS = 10
_PROGRESS_SECONDS = 60
_CLOSING_SECONDS = 5


class Runner:
    """Set `stopping` to start no more games, and to return when those under way are over."""

    def __init__(self, workshop: Workshop, ladder: Ladder, runner_id: str) -> None:
        self.stopping = threading.Event()
        self._workshop, self._host, self._id = workshop, workshop.client, runner_id
        self._ladder, self._revision = ladder, -1
        self._submissions: list[Submission] = []
        self._entrants: dict[str, HostedEntrant] = {}
        self._retry_at: dict[str, float] = {}  # by entrant or submission
        self._trials: dict[str, Future[None]] = {}
        self._to_try: SimpleQueue[tuple[Submission, Future[None]]] = SimpleQueue()
        self._clock_offset = 0.0
        # A ladder that has yet to start waits for what was handed in before this run.
        self._is_ready = ladder["phase"] != "waiting"
        self._progress, self._has_said_so = (0.0, -1), False

    def run(self) -> None:
        """Play until the ladder is over, or `stopping` is set. An outage is waited out."""
        for _ in range(_TRIALS_AT_ONCE):
            threading.Thread(target=self._try_forever, daemon=True).start()
        outages = Outages()
        try:
            while True:
                with outages.tolerated():
                    if self._look():
                        return
                time.sleep(_CALL_SECONDS)
        finally:
            for entrant in self._entrants.values():
                entrant.close()
            until = time.monotonic() + _CLOSING_SECONDS
            for entrant in self._entrants.values():
                entrant.wait_until_closed(max(0, until - time.monotonic()))

    def _look(self) -> bool:
        """Call the server, and act on what is new. Return True when all is over."""
        host, ladder_id, is_stopping = self._host, self._ladder["id"], self.stopping.is_set()
        news = host.call_in_as_runner(
            ladder_id, self._id, stopping=is_stopping or not self._is_ready
        )
        self._clock_offset = datetime.fromisoformat(news["now"]).timestamp() - time.monotonic()
        if news["revision"] < self._revision:  # an id that it knows may now be another bot's
            raise ValueError("the server has lost submissions or trials; start the runner again")
        if news["revision"] != self._revision:
            self._submissions = host.submissions(ladder_id)["submissions"]
            self._revision = news["revision"]
        if news["seq"] != self._ladder["seq"]:
            self._ladder = host.ladder(ladder_id, brief=True)
        if is_stopping and not self._has_said_so:
            self._has_said_so = True
            say("Stopping, once the games under way are over. Ctrl-C again quits, and voids them.")
        is_ending = is_stopping or self._ladder["status"] != "running"
        if is_ending and not self._ladder["playing"]:
            return True
        waiting = [it for it in self._submissions if it["status"] == "waiting"]
        self._start_trials([] if is_ending else waiting)
        self._update_entrants()
        are_settled = all(it.is_settled or it.failure for it in self._entrants.values())
        self._is_ready |= are_settled and all(it["id"] in self._retry_at for it in waiting)
        self._show_progress()
        return False

    def _start_trials(self, waiting: list[Submission]) -> None:
        for submission in waiting:
            trial = self._trials.get(key := submission["id"])
            error = trial.exception() if trial and trial.done() else None
            if trial is None or (error and self._may_retry(key, submission["name"], error)):
                self._trials[key] = Future()
                self._to_try.put((submission, self._trials[key]))

    def _try_forever(self) -> None:
        while True:
            submission, done = self._to_try.get()
            try:
                trial = play_trial(self._workshop, self._ladder, submission, errors := ErrorLog())
                ids = self._ladder["id"], submission["id"]
                self._host.report_on_submission(*ids, trial=trial, errors=str(errors))
            except Exception as error:
                done.set_exception(error)
            else:
                say(
                    "{name}'s {version} has {status}. {outcome}".format_map({**submission, **trial})
                )
                done.set_result(None)

    def _update_entrants(self) -> None:
        by_name = defaultdict[str, list[Submission]](list)
        for submission in self._submissions:
            if submission["status"] == "passed":
                by_name[submission["name"]].append(submission)
        # A banned entrant's name is shown as an alias, for which nobody can act.
        for name in self._entrants.keys() - by_name.keys():
            self._entrants.pop(name).close()
        rows = self._ladder["standings"]
        removed = {it["player"] for it in rows if it["status"] == "removed"}
        removed -= {it["player"] for it in rows if it["games_playing"]}
        for name, passed in by_name.items():
            if name in removed and name not in self._entrants:
                continue
            own = self._entrants.get(name)
            if own and isinstance(own.failure, Mismatch):
                raise own.failure
            if not own or (own.failure and self._may_retry(name, name, own.failure)):
                own = self._entrants[name] = self._new_entrant(name, passed)
            own.is_settled &= own.passed[-1]["id"] == passed[-1]["id"]
            own.ladder, own.passed = self._ladder, passed

    def _new_entrant(self, name: str, passed: list[Submission]) -> HostedEntrant:
        # Each has a folder of its own, for its key and the evidence of its games.
        home = self._workshop.folder / "entrants" / hashlib.sha256(name.encode()).hexdigest()[:24]
        host, entrant = self._host, (self._ladder["id"], name)
        client = Client(host.url, host.token, home=home, patience=math.inf, entrant=entrant)
        return HostedEntrant(client, self._workshop, self._ladder, passed, self._server_time)

    def _may_retry(self, key: str, name: str, error: BaseException) -> bool:
        """Report a failure when it is first seen, and say whether it has been waited out."""
        if key not in self._retry_at:
            self._retry_at[key] = time.monotonic() + _RETRY_SECONDS
            say(f"{name}'s bot cannot be run for now: {error}")
        return time.monotonic() >= self._retry_at[key] and bool(self._retry_at.pop(key))

    def _server_time(self) -> float:
        return time.monotonic() + self._clock_offset

    def _show_progress(self) -> None:
        (due, shown), played = self._progress, self._ladder["games_played"]
        if time.monotonic() >= due and played != shown:
            self._progress = time.monotonic() + _PROGRESS_SECONDS, played
            say(f"{games_so_far(self._ladder)} so far.")
