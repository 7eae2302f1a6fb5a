"""What must hold during and after any outage of the store."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from roost.evidence.verifier.game import verify
from service.operations.heartbeat import OUTAGE_MS
from tests.support.api import ok, refused, register
from tests.support.processes import eventually

_CLOCK_SECONDS = 3


class Interrupted:
    """Two games: in one a chosen move is held up by an outage, and in the other a clock runs.

    `fits` chooses them by their paths.
    """

    def __init__(self, http, fits=lambda game: True):
        self.http = http
        self.game, self.player = self._table(fits, move_seconds=None)
        self.before = self.player.see(self.game)
        self.move = {**self.before["legal"][0], "step": self.before["step"]}
        self.clocked, _ = self._table(fits, move_seconds=_CLOCK_SECONDS)

    def _table(self, fits, **options):
        players = [register(self.http) for _ in range(2)]
        while not fits(game := players[0].create(first_seat=0, **options)):
            ok(players[0].delete(game))
        for player in players:
            player.join(game)
        return game, players[0]

    def send(self):
        return self.player.send(self.game, self.move, key="the move")

    def is_refused_in_time(self):
        """The problem document of the move."""
        requests = [self.send, lambda: self.http.get("/readyz")]
        with ThreadPoolExecutor(len(requests)) as pool:
            problems = list(pool.map(lambda request: quick_503(request()), requests))
        assert self.http.get("/healthz").is_success
        return problems[0]

    @contextmanager
    def outlasting_the_clock(self):
        until = time.monotonic() + max(_CLOCK_SECONDS, OUTAGE_MS / 1000) + 0.5
        yield
        time.sleep(max(until - time.monotonic(), 0))

    def goes_on(self):
        """The move is stored once, and the clock's wait is extended before anything times out."""
        answer = ok(until_answered(self.send))
        ok(until_answered(lambda: self.player.send(self.game, {"type": "resign"}, key="the end")))
        replay = ok(until_answered(lambda: self.player.get(f"{self.game}/replay")))
        assert verify(replay, [answer["receipt"]])["problems"] == []
        assert sum(event["type"] == "moved" for event in replay["events"]) == 1
        assert eventually(self._first_doing_of_the_clock) == "extended"

    def _first_doing_of_the_clock(self):
        events = ok(until_answered(lambda: self.player.get(f"{self.clocked}/events")))["events"]
        return next((e["type"] for e in events if e["type"] in ("extended", "moved")), None)


def quick_503(answer):
    problem = refused(answer, 503, "unavailable")
    assert answer.headers["Retry-After"]
    assert answer.elapsed.total_seconds() < 3
    return problem


def until_answered(request):
    return eventually(lambda: (answer := request()).status_code != 503 and [answer])[0]


def bots_play(player):
    """Whether workers are at work: a game of house bots runs to its end."""
    table = {
        "game": "piou-piou",
        "seats": [{"bot": "random"}] * 2,
        "options": {"bot_delay_ms": 0, "max_turns": 4},
    }
    game = ok(until_answered(lambda: player.post("/v1/games", table)), 201)["id"]
    return eventually(lambda: player.get(f"/v1/games/{game}").json().get("result"))
