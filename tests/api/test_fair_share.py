"""Reading shares a part of the processor's time, and play never waits for it."""

import gc
import gzip
import threading
import time
import tracemalloc

import greenlet
import pytest

from roost.evidence.standings.detail import prepare_detail
from roost.evidence.standings.ratings import Ratings
from service.api import streaming
from service.common.stopwatch import Stopwatch
from service.errors import RequestError
from service.limits.time_shares import TimeShares
from service.presenting import ladders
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
        deposit = self.shares.wait(address)
        rested = self.now - asked
        self.now += seconds
        self.shares.pay(address, seconds, deposit)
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
    timeline.shares.note_move()
    timeline.shares.pay("192.0.2.1", 1)
    timeline.shares.pay("192.0.2.3", 60)
    assert {timeline.work("192.0.2.2", 0.002) for _ in range(10)} == {0}
    assert 3 < timeline.work("192.0.2.1", 0) < 4
    assert timeline.work("192.0.2.3", 0) < 9


def test_requests_that_are_under_way_hold_up_nobody_but_start_one_by_one_after_heavy_work():
    timeline = Timeline()
    timeline.shares.note_move()
    assert [timeline.shares.wait("192.0.2.1") for _ in range(32)] == [0] * 32
    assert timeline.now == 0
    timeline.work("192.0.2.1", 0.02)
    for _ in range(32):
        timeline.shares.wait("192.0.2.1")
    assert timeline.now == pytest.approx(32 * 0.1 - 0.5, abs=0.1)


def test_a_player_has_its_own_share_however_many_addresses_read():
    timeline = Timeline()
    timeline.shares.note_move()
    for number in range(30):
        timeline.shares.pay(f"192.0.2.{number}", 1)
    timeline.shares.pay("ada", 0.1, is_shared=False)
    assert not timeline.shares.must_rest("ada")
    timeline.shares.pay("ada", 0.1, is_shared=False)
    assert timeline.shares.must_rest("ada")


def test_many_heavy_players_get_no_more_than_one():
    timeline, used = Timeline(), 0
    for _ in range(10_000):
        timeline.shares.note_move()
        timeline.now += 0.01
        for player in ("ada", "bo", "cy", "dee", "eve"):
            if not timeline.shares.must_rest(player):
                timeline.shares.pay(player, 0.05, is_shared=False)
                used += 0.05
    assert used / timeline.now == pytest.approx(0.2, abs=0.03)


def test_a_request_held_up_by_its_own_address_is_refused():
    timeline = Timeline()
    timeline.shares.note_move()
    for _ in range(5):
        timeline.shares.pay("192.0.2.1", 0.9)
    with pytest.raises(RequestError) as refusal:
        timeline.work("192.0.2.1", 0)
    assert (refusal.value.code, round(timeline.now)) == ("rate_limited", 10)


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


def test_reading_waits_for_its_address_and_play_for_nobody_else(real_world, long_game, monkeypatch):
    game, players = long_game
    (other, _), (ada, _) = real_world.seated(), players
    ladder, waits = host(real_world, bots=HOUSE, paused=True), []
    monkeypatch.setattr(TimeShares, "wait", lambda _, who, **__: waits.append(who) or 0)

    def waits_for(request):
        waits.clear()
        assert request().is_success
        return set(waits)

    def reading(path, caller=ada):
        return waits_for(lambda: caller.get(path))

    own, address = {ada.see("/v1/me")["id"]}, {"127.0.0.1"}
    move = {"game": game[-24:], "command": ada.see(game)["default_move"]}
    assert waits_for(lambda: ada.post("/v1/commands", {"commands": [move]})) == set()
    assert reading(game, ada.through(real_world.node().http)) == own
    assert [reading(path) for path in (game, f"{game}/events", "/v1/me")] == [own] * 3
    assert waits_for(lambda: ada.send(game, {"type": "resign"})) == set()
    assert reading(game) == own
    assert reading(game, real_world.spectator) == address
    real_world.pass_time(60)
    paths = [
        f"{game}{rest}" for rest in ("", "?at=9", "/events", "/stream", "/replay", "/evidence")
    ]
    paths += [f"{ladder}{rest}" for rest in ("", "/games.csv", "/standings.csv", "/events")]
    paths += [other, "/v1/replays", "/v1/games?winner=x", "/v1/players/random"]
    assert [path for path in paths if reading(path) != address] == []


def test_reading_cannot_use_up_the_requests_that_play_needs(real_world):
    node = real_world.node(limits=Limits(address_requests=30, token_requests=30))
    game, players = node.seated()
    assert [players[0].get("/v1/games").status_code for _ in range(7)][-1] == 429
    assert play_on(game, players, moves=4)["turn"] > 2


def test_a_caller_who_must_rest_gets_its_ended_games_a_few_in_each_batch(real_world):
    ada, node = real_world.player(), real_world.node(limits=Limits())
    ended = [ada.create(seats=[{"player": ada.name}, {}])[-24:] for _ in range(25)]
    for game in ended:
        ok(ada.delete(f"/v1/games/{game}"))
    following, sizes = dict.fromkeys(ended), []
    assert len(ok(ada.post("/v1/commands", {"following": following}))["turns"]) == 25
    node.service.limiters.shares.must_rest = lambda _: True
    while following:
        turns = ok(ada.through(node.http).post("/v1/commands", {"following": following}))["turns"]
        sizes.append(len([following.pop(turn["id"]) for turn in turns]))
    assert sizes == [10, 10, 5]


def test_all_who_view_a_ladder_share_one_computation_until_it_changes(real_world, monkeypatch):
    ladder, computed = host(real_world, bots=HOUSE, games=2), []
    monkeypatch.setattr(
        ladders, "prepare_detail", lambda *it: computed.append(1) or prepare_detail(*it)
    )
    for viewer in (real_world.spectator, real_world.player()):
        assert viewer.see(ladder)["games_played"] == 0
        assert viewer.get(f"{ladder}/standings.csv").is_success
    real_world.work()
    assert (real_world.spectator.see(ladder)["games_played"], len(computed)) == (2, 2)


def test_standings_that_were_cut_short_are_counted_whole_next_time(real_world, monkeypatch):
    ladder, add = host(real_world, bots=HOUSE, games=6), Ratings.add
    real_world.work()
    with monkeypatch.context() as patch:
        patch.setattr(Ratings, "add", lambda it, result: add(it, result) or 1 / (it.counted - 2))
        refused(real_world.spectator.get(ladder), 500, "internal")
    shown = real_world.spectator.see(ladder)
    assert shown == real_world.node().spectator.see(ladder)
    assert [row["games"] for row in shown["standings"]] == [6, 6]


@pytest.mark.parametrize("read", ["/stream", "?at=1400", "/events"])
def test_reading_a_long_log_again_and_again_ends_in_429(real_world, long_game, read):
    game, (ada, _) = long_game
    ok(ada.send(game, {"type": "resign"}))
    http = real_world.node(limits=Limits(address_requests=60)).http
    statuses = [http.get(game + read).status_code for _ in range(6)]
    assert (statuses[0], statuses[-1]) == (200, 429)


def test_uploads_from_new_addresses_rest_for_one_another(real_world):
    node, timeline = real_world.node(limits=Limits(), trusted_proxies=("127.0.0.1",)), Timeline()
    shares, rests = node.service.limiters.shares, []
    shares.now, shares.sleep = timeline.shares.now, timeline.sleep
    shares.percent = 1e-9  # all work is long
    for number in range(2):
        shares.note_move()
        node.http.post("/v1/replays/verify", headers={"X-Forwarded-For": f"192.0.2.{number}"})
        rests.append(timeline.now)
    assert rests[0] == 0
    assert rests[1] > 8


def test_uploads_that_wait_or_were_refused_keep_nothing_unpacked(real_world):
    size = 4 << 20
    packed, answers = gzip.compress(b"[" + b" " * size), []
    http = real_world.http

    def upload():
        answers.append(http.post("/v1/replays/verify", content=packed))

    uploaders = [threading.Thread(target=upload) for _ in range(16)]
    gc.disable()  # nothing may be left to wait for a collection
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


def test_a_long_poll_pays_before_it_waits(real_world, monkeypatch):
    (game, _), steps = real_world.seated(), []
    seq = real_world.spectator.see(game)["seq"]
    monkeypatch.setattr(TimeShares, "pay", lambda *_, **__: steps.append("pay"))
    monkeypatch.setattr(streaming, "has_client_left", lambda: steps.append("wait") or True)
    real_world.spectator.see(game, after=seq, wait=5)
    assert steps == ["pay", "wait"]
