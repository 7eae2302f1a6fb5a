"""A game leaves Redis only once a PostgreSQL standby that may take over has it."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.errors import ArchiveUnavailable
from service.settings import Settings
from tests.archive.moving import archive_all, in_redis, restarted, sql
from tests.support.api import ok
from tests.support.history import all_pages, resigned
from tests.support.nodes import customised
from tests.support.postgres import Postgres
from tests.support.processes import eventually, roost

_WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


@pytest.fixture
def pair(postgres, tmp_path):
    """A primary and its standby."""
    with Postgres(tmp_path / "primary.log") as primary:  # noqa: SIM117
        with Postgres(tmp_path / "standby.log", primary) as standby:
            yield primary, standby


@pytest.mark.slow
def test_a_game_stays_while_a_synchronous_standby_lacks_it(pair, world_on):
    primary, standby = pair
    world = world_on(primary.url())
    ada, bo = world.player(), world.player()
    resigned(ada, bo)
    archive_all(world)
    standby.stop()
    primary.run("ALTER SYSTEM SET synchronous_standby_names = '*'")
    primary.stop(), primary.start()
    game = resigned(ada, bo)

    def restart():
        primary.stop(), primary.start()

    def cancel():
        primary.run(f"SELECT pg_cancel_backend(pid) {_WAITING}")

    with ThreadPoolExecutor(1) as pool:
        for interrupt in (restart, restart, cancel):
            moving = pool.submit(archive_all, world)
            eventually(lambda: moving.done() or primary.run(f"SELECT 1 {_WAITING}"))  # noqa: B023
            interrupt()
            assert isinstance(moving.exception(), ArchiveUnavailable)
            assert in_redis(world) == {game}
            assert primary.run("SELECT id FROM logs") == 2
    assert "canceling wait for synchronous replication" in moving.exception().reason

    standby.start()
    archive_all(world)
    assert in_redis(world) == set()
    primary.stop(signal.SIGQUIT)
    standby.run("SELECT pg_promote()")
    assert restarted(world, archive_url=standby.url()).spectator.see(game)["result"]


@pytest.mark.slow
def test_a_command_exits_though_its_migration_waits_for_the_standby(
    pair, redis_server, real_db, tmp_path
):
    primary, standby = pair
    standby.stop()
    primary.run("ALTER SYSTEM SET synchronous_standby_names = '*'")
    primary.stop(), primary.start()
    impatient = customised(
        tmp_path, "from service.storage import archive; archive._WRITE_SECONDS = 5"
    )
    store = "--redis-url", redis_server.url, "--archive-url", primary.url()

    done = roost("discard", *store, env=os.environ | impatient)

    assert (done.returncode, "a synchronous standby" in done.stderr) == (0, True), done.stderr
    assert primary.run(f"SELECT 1 {_WAITING}")


@pytest.mark.slow
def test_a_game_that_an_asynchronous_standby_lacks_is_written_to_it_again(pair, world_on):
    primary, standby = pair
    world = world_on(primary.url(), archive_overlap=None)
    assert world.service.store.archive_check.at_start() == []
    eventually(lambda: standby.run("SELECT 1 FROM pg_tables WHERE tablename = 'logs'"))
    standby.stop()
    game = resigned(world.player(), world.player())
    replay = world.spectator.see(f"{game}/replay")
    world.pass_time(3601)
    world.work()
    assert (primary.run("SELECT id FROM logs"), in_redis(world)) == (1, {game})

    primary.stop(signal.SIGQUIT)
    standby.start()
    standby.run("SELECT pg_promote()")
    world = restarted(world, archive_url=standby.url())

    for rows, seconds, left in ((0, 599, {game}), (0, 2, {game}), (1, 598, {game}), (1, 3, set())):
        assert standby.run("SELECT id FROM logs") == rows
        world.pass_time(seconds)
        world.work()
        assert in_redis(world) == left
    assert world.spectator.see(f"{game}/replay") == replay


def test_a_game_in_both_stores_is_shown_once_and_a_rebuild_does_not_shorten_its_stay(
    new_archive, world_on
):
    world = world_on(new_archive(), archive_overlap=100)
    ada, bo = world.player("ada"), world.player("bo")
    first = resigned(ada, bo)
    archive_all(world)
    rematch = "/v1/games/" + ok(ada.post(f"{first}/rematch"), 201)["id"]
    ok(ada.delete(rematch))
    games = {rematch, resigned(bo, ada)}
    before = all_pages(ada, "/v1/games", limit=2), ada.see("/v1/players/ada")

    for seconds, left in ((3601, games), (98, games), (3, set())):
        world.pass_time(seconds)
        assert world.service.rebuild.run().problems == []
        world.work()
        assert (in_redis(world), len(sql(world, "SELECT id FROM logs"))) == (left, 3)
        assert (all_pages(ada, "/v1/games", limit=2), ada.see("/v1/players/ada")) == before
    assert sql(world, "SELECT id FROM replaced_logs") == []


@pytest.mark.parametrize(
    ("url", "after", "given", "seconds"),
    [
        ("postgresql://db/roost", 3600, None, 600),
        ("postgresql://db/roost", 5, None, 5),
        ("postgresql://db/roost", 0, 7200, 7200),
        ("sqlite:///archive.db", 3600, None, 0),
    ],
)
def test_the_overlap_is_as_the_manual_says(url, after, given, seconds):
    settings = Settings("", archive_url=url, archive_after=after, archive_overlap=given)
    assert settings.overlap_seconds == seconds
