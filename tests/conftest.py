import os
import shutil
import signal
from functools import partial

import fakeredis
import httpx
import pytest

from service.storage.redis.connection import Server
from service.storage.redis.servers import server_at
from service.storage.redis.store_format import check_format
from tests.support.postgres import Postgres, programs
from tests.support.processes import RedisServer, Serve
from tests.support.world import World


@pytest.fixture(scope="session", autouse=True)
def roost_home(tmp_path_factory):
    """Keep clients' keys and evidence out of the real home folder, in child processes too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROOST_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def no_background_joins():
    """Keep a client's thread from joining games behind a test's back. Child processes have it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("roost.client._background_joins.BackgroundJoins._run", lambda self: None)
        yield


_SLOW_FOLDERS = ("browser", "everything", "operations")
_SLOW_FILES = (
    "test_bot_command.py",
    "test_command.py",
    "test_databases.py",
    "test_entering_programs.py",
    "test_fuzz.py",
    "test_guards.py",
    "test_isolated_bots.py",
    "test_lies_about_entries.py",
    "test_long_ladders.py",
    "test_longest_game.py",
    "test_old_programs.py",
    "test_operator_commands.py",
    "test_races.py",
    "test_safety.py",
    "test_same_answers.py",
    "test_slow_reads.py",
    "test_sprt.py",
    "test_starting.py",
    "test_streams.py",
    "test_submissions.py",
)


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), "--appendonly", "no") as server:
        yield server


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    if programs() is None:
        pytest.skip("this test needs PostgreSQL's server programs")
    with Postgres(tmp_path_factory.mktemp("postgres") / "log") as server:
        yield server


@pytest.fixture
def real_db(redis_server):
    db = server_at(redis_server.url)
    db.call("FLUSHALL")
    yield db
    db.close()


@pytest.fixture(params=["fakeredis", "redis"])
def db(request):
    if request.param == "redis":
        return request.getfixturevalue("real_db")
    pool = fakeredis.FakeRedis(server=fakeredis.FakeServer(), protocol=2).connection_pool
    return Server(partial(pool.connection_class, **pool.connection_kwargs))


def _world(db, folder):
    check_format(db)
    world = World(db, folder / "signing.key")
    yield world
    world.close()


@pytest.fixture
def world(db, tmp_path):
    """The service in this process: once on fakeredis, and once on a real server."""
    yield from _world(db, tmp_path)


@pytest.fixture
def real_world(real_db, tmp_path):
    """The same, on a real server alone."""
    yield from _world(real_db, tmp_path)


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """One `roost serve` with two web processes, for all tests that leave it running."""
    folder = tmp_path_factory.mktemp("serve") / "data"
    with Serve(folder, "--no-rate-limit", "--web-processes", 2) as running:
        yield running


@pytest.fixture
def http(serve):
    with httpx.Client(base_url=serve.url, timeout=30, trust_env=False, verify=False) as client:
        yield client


@pytest.fixture
def shell_tools():
    if not all(map(shutil.which, ("bash", "curl", "jq"))):
        pytest.skip("this test needs bash, curl and jq on PATH")


def pytest_configure():
    """Undo a shell's `&`, which makes every process under the tests ignore Ctrl-C."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark folders and files as slow. `./run test` leaves slow tests out unless given `--all`."""
    for item in items:
        if item.path.parent.name in _SLOW_FOLDERS or item.path.name in _SLOW_FILES:
            item.add_marker("slow")


def pytest_sessionfinish(session):
    """Elsewhere a test may be skipped for want of a browser or jq; in CI that is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
