"""`serve` and the other commands on one data folder, which start and end in any order."""

import fcntl
import json
import os
import signal
import subprocess
from contextlib import closing, contextmanager

import pytest

from roost.server import embedded
from service.errors import StartupError
from service.storage.redis.connection import scan
from service.storage.redis.servers import info, open_database, server_at
from tests.support.api import ok, register, seated
from tests.support.history import resigned
from tests.support.nodes import Worker, client, customised, frozen, store_of, web_node
from tests.support.outages import bots_play
from tests.support.processes import ROOST, RedisServer, eventually, roost
from tests.support.world import World

GAMES = 3
PAUSE = """
import pathlib, time
from service.storage.redis.connection import Server

gate, batch = pathlib.Path({gate!r}), Server.batch

def pausing(self, commands):
    if any(command[0] == "XRANGE" for command in commands):
        Server.batch = batch
        gate.touch()
        for _ in range(1200):
            if gate.exists():
                time.sleep(0.05)
    return batch(self, commands)

Server.batch = pausing
"""


@pytest.fixture
def folder(tmp_path):
    """A folder with finished games, a dispute and a running game. No store may outlast the test."""
    folder = tmp_path / "data"
    with (
        embedded.embedded_store(folder, print),
        closing(open_database(embedded.url_of(folder))) as db,
        closing(World(db, folder / "signing.key")) as world,
    ):
        ada, bob = register(world.http, "ada"), register(world.http, "bob")
        finished = [resigned(ada, bob) for _ in range(GAMES)]
        ok(ada.post(f"{finished[0]}/disputes", {"reason": "the deal was odd"}), 201)
        world.seated(move_seconds=3600)
    yield folder
    eventually(lambda: not _has_store(folder), 5)


def _has_store(folder):
    with (folder / "store.lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


class Paused:
    """A real command that has the store open, and stands still before it reads its first log."""

    def __init__(self, process, gate):
        self.process, self._gate = process, gate

    def resume(self):
        self._gate.unlink()

    def finish(self):
        self._gate.unlink(missing_ok=True)
        said, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, said
        return said


@contextmanager
def _paused(folder, *words):
    gate = folder.parent / f"{words[0]}.gate"
    env = customised(folder.parent / f"{words[0]}.site", PAUSE.format(gate=str(gate)))
    with subprocess.Popen(
        [*ROOST, *words, "--data-dir", folder],
        cwd=folder.parent,
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            eventually(lambda: gate.exists() or process.poll() is not None)
            assert gate.exists(), process.stdout.read()
            yield Paused(process, gate)
        finally:
            process.kill()


def _plays(node):
    with client(node) as http:
        game, (player, _) = seated(http)
        before = player.see(game)
        assert ok(player.send(game, before["legal"][0]))["seq"] > before["seq"]


EXPORT = "export", "out.jsonl", "--jsonl"


def _check_export(folder, said):
    assert f"Wrote {GAMES} sound replays" in said
    documents = map(json.loads, (folder.parent / "out.jsonl").read_text().splitlines())
    assert sum("events" in document for document in documents) == GAMES


@pytest.mark.parametrize(
    ("words", "result"),
    [
        (EXPORT, f"Wrote {GAMES} sound replays"),
        (["rebuild"], "from their logs"),
        (["admin", "ban", "bob"], "Banned bob"),
        (["disputes"], "the deal was odd"),
        (["discard"], "would be discarded"),
    ],
)
def test_serve_starts_beside_a_command_that_runs_the_store(folder, words, result):
    with _paused(folder, *words) as command, web_node(folder, "--store-memory", "64mb") as node:
        _plays(node)
        store = store_of(node)

        assert result in command.finish()

        _plays(node)
        with closing(server_at(embedded.url_of(folder))) as db:
            assert (info(db)["process_id"], info(db)["maxmemory"]) == (str(store), str(64 * 2**20))


def test_an_export_goes_on_when_serve_is_killed_and_starts_again(folder):
    with web_node(folder) as node, _paused(folder, *EXPORT) as export:
        node.kill()
        export.resume()
        node.start()

        _check_export(folder, export.finish())
        _plays(node)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_an_export_goes_on_when_serve_does_not_come_back(folder, number):
    with web_node(folder) as node, _paused(folder, *EXPORT) as export:
        node.stop(number)
        eventually(lambda: not _has_store(folder))

        _check_export(folder, export.finish())


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_command_goes_on_when_the_one_whose_store_it_uses_ends(folder, is_killed):
    with _paused(folder, "rebuild") as first, _paused(folder, *EXPORT) as second:
        if is_killed:
            first.process.kill()
        else:
            assert f"Rebuilt {GAMES + 1} games" in first.finish()
        eventually(lambda: not _has_store(folder))

        _check_export(folder, second.finish())


def test_commands_that_start_together_all_finish(folder):
    commands = [
        subprocess.Popen([*ROOST, "rebuild", "--data-dir", folder], stdout=subprocess.PIPE)
        for _ in range(4)
    ]

    for said in [command.communicate(timeout=60)[0] for command in commands]:
        assert f"Rebuilt {GAMES + 1} games" in said.decode()


def test_a_worker_works_for_the_next_serve_after_a_command_has_run_the_store(folder):
    worker = Worker(folder.parent / "worker.log", "--data-dir", folder, "--queue", "bots")
    with web_node(folder) as node, worker:
        node.kill()
        with _paused(folder, *EXPORT) as export:
            node.start()
            _check_export(folder, export.finish())
        with client(node) as http:
            bots_play(register(http))


def test_serve_waits_for_discard_and_only_one_of_two_then_starts(folder):
    nodes = [web_node(folder), web_node(folder)]
    first, second = nodes
    for node in nodes:
        node.is_ready = node.log.read_text
    with _paused(folder, "discard", "--yes") as discard, first, second:
        for node in nodes:
            assert node.log.read_text().startswith("Waiting for a command")
            assert node.children() == []

        assert "Discarded 1 unfinished game." in discard.finish()

        [refused] = eventually(lambda: [node for node in nodes if node.process.poll()])
        assert "another roost is using" in refused.log.read_text()
        nodes.remove(refused)
        eventually(lambda: "Roost is serving" in nodes[0].log.read_text())
        _plays(nodes[0])


def test_discard_is_refused_beside_a_serve_that_has_no_heartbeat_yet(folder):
    with embedded.embedded_store(folder, print):
        refusal = roost("discard", "--yes", "--data-dir", folder)

    assert refusal.returncode == 1
    assert "stop every `roost serve` first" in refusal.stderr


def test_a_command_gives_up_on_a_store_that_stays_frozen(folder, monkeypatch):
    monkeypatch.setattr(embedded, "_PATIENCE_SECONDS", 1)
    with web_node(folder) as node, embedded.shared_store(folder, print) as ensure_running:
        db = open_database(embedded.url_of(folder), ensure_running=ensure_running)
        with closing(db), frozen(store_of(node)), pytest.raises(StartupError, match="not answered"):
            db.call("GET", "key")


def test_a_scan_misses_no_key_when_the_store_restarts_between_its_pages(tmp_path):
    names = {f"key:{number}" for number in range(10_000)}
    with RedisServer(tmp_path) as redis, closing(server_at(redis.url)) as db:
        db.batch([("SET", name, "") for name in names])
        keys = scan(db, "key:*")
        first = next(keys)
        redis.stop()
        redis.start()

        assert len(names - {first, *keys}) == 0
