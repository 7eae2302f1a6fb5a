"""One entrant of a hosted ladder: keeps its newest good version entered, and plays its turns.

The server knows which version is entered and which has games under way, so nothing is saved here.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from roost.bots import BotNotLoaded
from roost.client import Client, Refused, Unreachable
from roost.client.shapes import Ladder, Standing, Submission
from roost.hosting.hosted_bot import ErrorLog, HostedBot
from roost.hosting.workshop import Workshop
from roost.runner.counts import PlayCounts
from roost.runner.output import say
from roost.runner.turns import TurnRunner

_LOOK_SECONDS = 0.5
_REPORT_SECONDS = 10


class HostedEntrant:
    """`client` acts for the entrant. Its owner keeps `ladder` and `passed` up to date.

    `passed` are the submissions that have passed their trials, oldest first.
    """

    def __init__(
        self,
        client: Client,
        workshop: Workshop,
        ladder: Ladder,
        passed: list[Submission],
        server_time: Callable[[], float],
    ) -> None:
        self.ladder, self.passed = ladder, passed
        self.is_settled = False  # it has entered, or cannot
        self.failure: Exception | None = None
        self._client, self._workshop, self._name = client, workshop, passed[0]["name"]
        self._bot = HostedBot(server_time, lambda: self._turns.earliest_deadline())
        self._turns: TurnRunner = TurnRunner(client, self._bot, ladder)
        self._loaded: Submission | None = None
        self._entered: str | None = None  # the id of the submission that this run has entered
        self._refused: set[str] = set()
        self._errors, self._reported, self._report_at = ErrorLog(), "", 0.0
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()

    def wait_until_closed(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self) -> None:
        try:
            with self._client:
                for row in self._rows(self.ladder):
                    if row["games_playing"] or row["status"] == "entered":
                        self._load(row["version"])
                self._turns.play_during(self._keep_entered)
        except Exception as error:
            self.failure = error
        finally:
            self.close()
            self._bot.stop()

    def _keep_entered(self) -> None:
        while not self._closing.is_set():
            wanted = next((it for it in self.passed[::-1] if it["id"] not in self._refused), None)
            is_entered = any(row["status"] == "entered" for row in self._rows(self.ladder))
            is_due = wanted and (wanted["id"] != self._entered or not is_entered)
            if wanted and is_due and self._may_enter(self.ladder):
                self._step_towards(wanted)
            else:
                self.is_settled = True
            if time.monotonic() >= self._report_at:
                self._report_errors()
            self._closing.wait(_LOOK_SECONDS)
        self._report_errors()

    def _step_towards(self, wanted: Submission) -> None:
        """Enter a version, once the games that count for the one before it are over."""
        ladder = self._client.ladder(self.ladder["id"], brief=True)
        earlier = [row for row in self._rows(ladder) if row["version"] != wanted["version"]]
        # In a round robin, to leave is to miss games. A version with no games needs no leaving.
        may_leave = ladder["schedule"] == "open"
        try:
            if not may_leave and any(row["version"] and row["first_paired_at"] for row in earlier):
                raise BotNotLoaded("a round robin keeps the version of an entrant's first game")
            if may_leave and any(row["status"] == "entered" for row in earlier):
                self._entered = None
                self._client.leave_ladder(ladder["id"])
            elif not any(row["games_playing"] for row in earlier):
                self._load(wanted["version"])
                self._client.enter_ladder(ladder["id"], version=wanted["version"])
                if wanted["id"] != self._entered:
                    say(f"{self._name} plays with {wanted['version']}.")
                self._entered = wanted["id"]
        except (Refused, BotNotLoaded) as error:
            self._refused.add(wanted["id"])
            reason = error.detail if isinstance(error, Refused) else error
            say(line := f"{self._name}'s {wanted['version']} cannot be entered: {reason}")
            self._errors.add_lines(line)

    def _load(self, version: str | None) -> None:
        submission = next(it for it in self.passed if it["version"] == version)
        if self._loaded and self._loaded["id"] == submission["id"]:
            return
        self._report_errors()
        program, host = self._workshop.program(submission), self._workshop.client
        self._reported = host.submission(self.ladder["id"], submission["id"])["errors"]
        self._loaded, self._errors = submission, ErrorLog(self._reported)
        self._turns.counts = PlayCounts(self._client, self._errors.add_lines)
        self._bot.load(program, self._errors, hides_names=self.ladder["hide_names"])

    def _report_errors(self) -> None:
        self._report_at, errors = time.monotonic() + _REPORT_SECONDS, str(self._errors)
        if self._loaded and errors != self._reported:
            with suppress(Refused, Unreachable):
                host = self._workshop.client
                host.report_on_submission(self.ladder["id"], self._loaded["id"], errors=errors)
                self._reported = errors

    def _may_enter(self, ladder: Ladder) -> bool:
        is_removed = any(row["status"] == "removed" for row in self._rows(ladder))
        return ladder["status"] == "running" and not is_removed

    def _rows(self, ladder: Ladder) -> list[Standing]:
        return [row for row in ladder["standings"] if row["player"] == self._name]
