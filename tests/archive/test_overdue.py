"""`roost_overdue_games` counts all that waits, also while workers keep trying it."""

import re
from contextlib import suppress

from service.errors import ArchiveUnavailable
from service.storage.archive_address import sqlite_url
from service.storage.redis import keys
from tests.archive.moving import archive_all, in_redis, sql
from tests.support.history import resigned


def _overdue(world, queue):
    page = world.spectator.get("/metrics").text
    return float(re.search(rf'roost_overdue_games{{queue="{queue}"}} (.+)', page)[1])


def test_every_game_counts_while_the_archive_takes_no_write(world_on, tmp_path):
    world = world_on(sqlite_url(tmp_path / "archive.db"), archive_overlap=60)
    ada, bo = world.player(), world.player()
    resigned(ada, bo)
    archive_all(world)
    sql(world, "CREATE TRIGGER full BEFORE INSERT ON logs BEGIN SELECT RAISE(FAIL, 'full'); END")
    games = {resigned(ada, bo) for _ in range(54)}
    world.pass_time(3600.5)
    assert _overdue(world, "archive") == 0

    for _ in range(20):
        with suppress(ArchiveUnavailable):
            world.work(["archive"], rounds=1)
        world.pass_time(1.001)
        assert _overdue(world, "archive") == 54

    sql(world, "DROP TRIGGER full")
    world.pass_time(6)
    world.work()
    assert (_overdue(world, "archive"), in_redis(world)) == (0, games)


def test_a_game_that_workers_fail_at_counts_and_one_that_they_have_just_taken_does_not(real_world):
    world, schedule = real_world, real_world.service.store.schedule
    game = world.player().create(seats=[{"bot": "random"}] * 2, bot_delay_ms=0)
    now = world.clock.ms()
    assert schedule.lease(world.scheduled("bots"), now, now + 5000)
    assert _overdue(world, "bots") == 0
    world.db.call("XADD", keys.stream("game", game[-24:]), "999-0", "not", "an event")

    for seconds in (2, 4, 30, 31, 30):
        world.pass_time(seconds)
        world.work(["bots"])
        assert _overdue(world, "bots") == 1
