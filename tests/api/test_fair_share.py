"""Costly requests take turns, and are charged by their size."""

import gc
import gzip
import threading
import time
import tracemalloc
from contextlib import contextmanager

import greenlet
import pytest

from service.common.stopwatch import Stopwatch
from service.errors import RequestError
from service.players import time_shares
from service.players.time_shares import TimeShares
from service.settings import Limits
from tests.ladders.hosting import HOUSE, host
from tests.support.api import ok, play_on, refused
from tests.support.long_games import stall


class Timeline:
    """Time shares on a clock that only work and rests move."""

    def __init__(self):
        self.now = 0.0
        self.shares = TimeShares(20, lambda: self.now, self.sleep)

    def sleep(self, seconds):
        self.now += seconds

    def work(self, address, seconds):
        """Return how long the address rested first."""
        asked = self.now
        with self.shares.turn(address) as stopwatch:
            rested = self.now - asked
            stopwatch.seconds += seconds
            self.now += seconds
        return rested


@pytest.mark.parametrize("addresses", [1, 8])
def test_beside_moves_costly_work_gets_its_share_however_many_addresses_ask(addresses):
    timeline = Timeline()
    for number in range(2000):
        timeline.shares.note_move()
        timeline.work(f"192.0.2.{number % addresses}", 0.05)
    assert 2000 * 0.05 / timeline.now == pytest.approx(0.2, abs=0.02)


def test_nobody_rests_while_no_game_is_played():
    timeline = Timeline()
    assert {timeline.work("192.0.2.1", 1) for _ in range(5)} == {0}


def test_a_light_reader_does_not_rest_for_a_heavy_one_and_no_rest_is_endless():
    timeline = Timeline()
    timeline.work("192.0.2.1", 0)
    timeline.now += 1
    with timeline.shares.turn("192.0.2.1") as stopwatch:
        stopwatch.seconds += 60
        timeline.shares.note_move()
    assert {timeline.work("192.0.2.2", 0.002) for _ in range(10)} == {0}
    assert 9 < timeline.work("192.0.2.1", 1) <= 10


def test_a_request_held_up_by_its_own_address_is_refused(monkeypatch):
    monkeypatch.setattr(time_shares, "_LONGEST_WAIT_SECONDS", 0)
    timeline = Timeline()
    with timeline.shares.turn("192.0.2.1"):
        with pytest.raises(RequestError) as refusal:
            timeline.work("192.0.2.1", 0)
        assert refusal.value.code == "rate_limited"
    assert timeline.work("192.0.2.1", 0) == 0


def test_a_stopwatch_leaves_out_the_time_of_other_requests(monkeypatch):
    used = []
    monkeypatch.setattr(time, "thread_time", lambda: sum(used))
    with Stopwatch() as stopwatch:
        used.append(1)
        greenlet.greenlet(lambda: used.append(10)).switch()
        used.append(2)
    assert (stopwatch.seconds, greenlet.gettrace()) == (3, None)


@pytest.fixture
def long_game(real_world):
    game, players = real_world.seated(max_turns=10_000, move_seconds=None)
    stall(real_world.service, game.rpartition("/")[2], turns=500)
    return game, players


def test_every_costly_read_takes_a_turn_and_play_takes_none(real_world, long_game, monkeypatch):
    game, players = long_game
    ladder, turns = host(real_world, bots=HOUSE, paused=True), []

    @contextmanager
    def turn(_, address, may_refuse=True):
        turns.append(address)
        yield Stopwatch()

    def turns_for(path, http=real_world.http):
        turns.clear()
        assert http.get(path, headers=players[0].headers()).status_code == 200
        return len(turns)

    monkeypatch.setattr(TimeShares, "turn", turn)
    play_on(game, players, moves=2)
    assert turns == []
    seq = ok(players[0].send(game, {"type": "resign"}))["seq"]
    recent = f"?after={seq - 5}"
    cheap = [game, f"{game}?at=50", f"{game}/events{recent}", f"{game}/stream{recent}", "/v1/me"]
    assert [path for path in cheap if turns_for(path)] == []
    costly = [f"{game}{rest}" for rest in (f"?at={seq - 1}", "/events", "/replay", "/evidence")]
    costly += [f"{ladder}{rest}" for rest in ("", "/games.csv", "/standings.csv", "/events")]
    costly += [f"{game}/stream", "/v1/replays", "/v1/games?winner=x", "/v1/players/random"]
    assert [path for path in costly if not turns_for(path)] == []
    assert turns_for(game, real_world.node().http) == 1  # it loads the whole log


@pytest.mark.parametrize("read", ["/stream", "?at=1400", "/events"])
def test_reading_a_long_log_again_and_again_ends_in_429(real_world, long_game, read):
    game, (ada, _) = long_game
    ok(ada.send(game, {"type": "resign"}))
    http = real_world.node(limits=Limits(address_requests=60)).http
    statuses = [http.get(game + read).status_code for _ in range(6)]
    assert (statuses[0], statuses[-1]) == (200, 429)


def test_uploads_from_new_addresses_rest_for_one_another(real_world):
    node, rests = real_world.node(limits=Limits(), trusted_proxies=("127.0.0.1",)), []
    shares = node.service.time_shares
    shares.now, shares.sleep, shares.percent = lambda: 0.0, rests.append, 1e-9  # all work is long
    shares.note_move()
    for number in range(3):
        node.http.post("/v1/replays/verify", headers={"X-Forwarded-For": f"192.0.2.{number}"})
    assert len(rests) == 2


def test_uploads_that_wait_or_were_refused_keep_nothing_unpacked(real_world):
    size = 4 << 20
    packed, answers = gzip.compress(b"[" + b" " * size), []
    http = real_world.http

    def upload():
        answers.append(http.post("/v1/replays/verify", content=packed))

    uploaders = [threading.Thread(target=upload) for _ in range(16)]
    gc.disable()  # a web process collects garbage seldom
    tracemalloc.start()
    try:
        for uploader in uploaders:
            uploader.start()
        for uploader in uploaders:
            uploader.join()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert len([refused(answer, 400, "bad_json") for answer in answers]) == 16
    assert peak < 8 * size
