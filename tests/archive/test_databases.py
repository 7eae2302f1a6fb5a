"""The archive on databases that were set up in other ordinary ways."""

import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from service.errors import StartupError
from service.storage.archive_address import sqlite_path, sqlite_url
from service.storage.sql.database import SqlDatabase
from tests.archive.moving import archive_all, in_redis, restarted, sql_at
from tests.support.api import refused
from tests.support.history import all_pages, resigned
from tests.support.nodes import Worker, client, web_node
from tests.support.postgres import PgBouncer, pgbouncer
from tests.support.processes import eventually, roost
from tests.upgrades.opening import open_release

RELEASE = Path(__file__).parents[1] / "upgrades" / "v1.1.0"


def _moves_and_serves(world, games=1):
    """Check that games move, and that all answers stay the same. Return the reads."""
    assert world.service.store.archive_check.at_start() == []
    zoe, bo = world.player("Zoé🐔"), world.player("bo")
    paths = [f"{resigned(zoe, bo)}/replay" for _ in range(games)]
    before = {path: zoe.see(path) for path in (*paths, "/v1/players/bo", "/v1/games")}
    archive_all(world)
    assert in_redis(world) == set()
    assert {path: restarted(world).spectator.see(path) for path in before} == before
    assert len(all_pages(bo, "/v1/games", player=zoe.name)) == games
    return before


def _empty(url):
    if file := sqlite_path(url):
        file.touch()
    return url


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_any_encoding_will_do(postgres, world_on, encoding):
    _moves_and_serves(world_on(postgres.new_database(f"ENCODING {encoding} TEMPLATE template0")))


@pytest.mark.parametrize("version", ["0001", "9f3c2ab71d04"])
def test_another_alembic_program_may_share_the_database(new_archive, world_on, version):
    url = _empty(new_archive())
    sql_at(url, "CREATE TABLE alembic_version (version_num varchar(32) PRIMARY KEY)")
    sql_at(url, "INSERT INTO alembic_version VALUES (:version)", version=version)

    _moves_and_serves(world_on(url))

    assert sql_at(url, "SELECT version_num FROM alembic_version") == [(version,)]


def test_another_programs_table_is_named_and_left_alone(new_archive, world_on):
    sql_at(url := _empty(new_archive()), "CREATE TABLE logs (line text)")
    with pytest.raises(StartupError, match=r"another program has tables .* \(logs\)"):
        world_on(url).service.store.archive_check.at_start()


@pytest.mark.parametrize("in_postgresql", [False, True])
def test_release_1_1s_version_moves_to_a_table_of_our_own(
    real_db, postgres, tmp_path, in_postgresql
):
    with closing(open_release(RELEASE, real_db, tmp_path, in_postgresql and postgres)) as world:
        sql = partial(sql_at, world.settings.archive_url)
        assert sql("SELECT version_num FROM roost_version") == [("0002",)]
        sql("CREATE TABLE alembic_version (version_num text)")  # the name is free
        sql("INSERT INTO alembic_version VALUES ('0001')")
        assert restarted(world).service.store.archive_check.at_start() == []
        assert sql("SELECT version_num FROM alembic_version") == [("0001",)]


def test_a_pooler_in_transaction_mode_will_do(postgres, world_on, tmp_path):
    if not pgbouncer():
        pytest.skip("this test needs pgbouncer")
    with PgBouncer(postgres, tmp_path / "pgbouncer.log") as pooler, ThreadPoolExecutor(4) as pool:
        world = world_on(postgres.new_database().replace(str(postgres.port), str(pooler.port)))
        answers = _moves_and_serves(world, games=8)
        paths = list(answers) * 10
        assert list(pool.map(world.spectator.see, paths)) == [answers[path] for path in paths]


def test_writers_see_each_others_work_whatever_the_default_isolation(postgres):
    url = postgres.new_archive() + "%20-cdefault_transaction_isolation%3Dserializable"
    sql_at(url, "CREATE TABLE counter AS SELECT 0 AS count")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(partial(sql_at, url), ["UPDATE counter SET count = count + 1"] * 40))
    assert sql_at(url, "SELECT count FROM counter") == [(40,)]


_OTHER_WRITER = """
import sys
from service.storage.sql.database import SqlDatabase
database = SqlDatabase(sys.argv[1])
print("ready", flush=True)
sys.stdin.readline()
with database.writing() as connection:
    connection.exec_driver_sql("INSERT INTO writes VALUES ('second')")
"""


def test_no_other_process_writes_sqlite_until_a_commit_and_its_checkpoint_are_over(
    tmp_path, monkeypatch
):
    """SQLite's own lock is free by then, as it is when `commit` has stored the transaction."""
    (link := tmp_path / "link.db").symlink_to(file := tmp_path / "archive.db")
    sql_at(_empty(sqlite_url(file)), "CREATE TABLE writes (name text)")
    command = [sys.executable, "-c", _OTHER_WRITER, sqlite_url(link)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:

        class SlowCheckpoint(sqlite3.Connection):
            def commit(self):
                super().commit()
                with pytest.raises(subprocess.TimeoutExpired):
                    other.communicate(b"\n", timeout=1)

        other.stdout.readline()
        with monkeypatch.context() as patch, closing(SqlDatabase(sqlite_url(file))) as database:
            patch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=SlowCheckpoint))
            with database.writing() as connection:
                connection.exec_driver_sql("INSERT INTO writes VALUES ('first')")
    assert sql_at(sqlite_url(file), "SELECT name FROM writes") == [("first",), ("second",)]


@pytest.mark.slow
def test_the_operator_sees_libpqs_reason_and_callers_do_not(
    postgres, world_on, redis_server, tmp_path
):
    world = world_on(url := postgres.new_archive())
    world.clock.advance(-86_400)  # real processes go by the real time
    game = resigned(world.player(), world.player())
    archive_all(world)
    resigned(world.player(), world.player())
    store = "--redis-url", redis_server.url, "--archive-url", f"{url}&sslmode=verify-full"
    reason = "server does not support SSL, but SSL was required"

    with (
        web_node(tmp_path / "data", *store) as node,
        Worker(
            tmp_path / "worker.log", *store, "--queue", "archive", "--archive-after", 0
        ) as worker,
        client(node) as http,
    ):
        detail = refused(http.get(game), 503, "unavailable")["detail"]
        eventually(lambda: re.search(f"must wait.*{reason}", worker.log.read_text()))
    assert "127.0.0.1" not in detail
    assert re.search(f"Warning: the archive is unavailable.*{reason}", node.log.read_text())
    assert re.search(f'"status": 503.*{reason}', node.log.read_text())
    assert re.search(f"Error: .*{reason}", roost("rebuild", *store).stderr)


@pytest.mark.parametrize("password", ["secret", "se%40cret", "se@cret", "secr/et", "secr:e/t"])
def test_no_reason_shows_a_part_of_the_password(postgres, world_on, monkeypatch, password):
    def no_such_host(host, *_, **__):
        raise OSError(f"no host is named {host}")

    monkeypatch.setattr("socket.getaddrinfo", no_such_host)
    url = postgres.url("missing").replace("roost@", f"roost:{password}@")

    [warning] = world_on(url).service.store.archive_check.at_start()

    assert "ecr" not in warning
    assert "cret" not in warning
    assert ("%2F" if re.search("[@/]", password) else '"missing" does not exist') in warning
