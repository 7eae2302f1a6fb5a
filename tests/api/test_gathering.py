"""Concurrent requests' commands are stored together, and each still gets its own result."""

import threading
from concurrent.futures import ThreadPoolExecutor

from service.common import gathering
from service.common.gathering import Gathering
from service.limits.stored_bytes import StoredBytes
from service.storage.redis import streams
from tests.support.processes import eventually


def test_those_who_arrive_during_one_run_share_the_next_and_its_error(monkeypatch):
    monkeypatch.setattr(gathering, "_PATIENCE_SECONDS", 60)
    groups, may_end = [], threading.Event()

    def invert(numbers):
        groups.append(sorted(numbers))
        may_end.wait(30)
        return [1 / number for number in numbers]

    together = Gathering(invert)
    with ThreadPoolExecutor(3) as pool:
        for later, fails in ((([2, 4], [5]), False), (([2, 4], [0]), True)):
            groups.clear(), may_end.clear()
            first = pool.submit(together.run, [1])
            eventually(lambda: groups)
            others = [pool.submit(together.run, numbers) for numbers in later]
            eventually(lambda: together._forming and len(together._forming[0]) == 3)
            may_end.set()
            assert first.result() == [1]
            if fails:
                assert [type(each.exception()) for each in others] == [ZeroDivisionError] * 2
            else:
                assert [each.result() for each in others] == [[0.5, 0.25], [0.2]]
            assert len(groups) == 2


def test_a_run_that_hangs_does_not_hold_up_the_next():
    has_begun, may_end = threading.Event(), threading.Event()

    def work(items):
        if "slow" in items:
            has_begun.set()
            assert may_end.wait(30)
        return items

    together = Gathering(work)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(together.run, ["slow"])
        has_begun.wait(30)
        assert together.run(["quick"]) == ["quick"]
        may_end.set()
        assert slow.result() == ["slow"]


def test_gathered_moves_share_an_append_and_each_pays_for_its_own(real_world, monkeypatch):
    tables = 4
    games, sizes, charged = [real_world.seated() for _ in range(tables)], [], []
    write_many, all_here = streams.write_many, threading.Event()
    [shared] = real_world.service.game_writer._gatherings.values()

    def when_all_are_here(_):
        eventually(lambda: all_here.is_set() or len(shared._forming[0]) == tables)
        all_here.set()

    def move(table):
        game, (ada, _) = table
        return ada.send(game, {"type": "defend" if table is games[0] else "resign"}).status_code

    monkeypatch.setattr(gathering, "time", type("Time", (), {"sleep": when_all_are_here}))
    monkeypatch.setattr(streams, "write_many", lambda *a: sizes.append(write_many(*a)) or sizes[-1])
    monkeypatch.setattr(StoredBytes, "charge", lambda _, address, size: charged.append(size))
    with ThreadPoolExecutor(tables) as pool:
        assert list(pool.map(move, games)) == [409, 200, 200, 200]
    assert len(sizes[0]) == 3
    assert sorted(charged) == [0, *sorted(sizes[0])]
