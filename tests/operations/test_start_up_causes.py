"""A command that cannot start says why."""

import os
import socket
import threading
from contextlib import closing

import pytest

from roost.server import embedded
from service.storage.redis.servers import open_database, server_at
from tests.support.nodes import customised, wrapped_store
from tests.support.processes import RedisServer, free_port, roost
from tests.support.replication import Sentinel, primary_and_replica


def _error(folder, *command, env=None):
    """Run `serve` unless a command is given, and return all that it says as it fails."""
    words = command if command and command[0][0] != "-" else ("serve", "--port", 0, *command)
    refusal = roost(*words, "--data-dir", folder / "data", env=os.environ | (env or {}))
    assert refusal.returncode == 1
    assert refusal.stderr.splitlines()[-1].startswith("Error: ")
    assert "repeat the request" not in refusal.stderr
    assert "hunter2" not in refusal.stderr
    return refusal.stderr


@pytest.fixture
def used(tmp_path):
    """A store that Roost has opened before, so its first write comes after the checks."""
    with RedisServer(tmp_path / "redis") as redis:
        open_database(redis.url).close()
        yield redis


@pytest.mark.parametrize("command", [(), ("worker",), ("rebuild",), ("admin", "log")])
def test_a_refusal_after_the_first_checks_is_named(used, tmp_path, command):
    used.call("CONFIG", "SET", "min-replicas-to-write", 1)

    assert "Not enough good replicas" in _error(tmp_path, *command, "--redis-url", used.url)


def test_a_replica_without_its_primary_is_named(used, tmp_path):
    used.call("REPLICAOF", "127.0.0.1", free_port())

    assert "it is a replica" in _error(tmp_path, "--redis-url", used.url)


def test_a_right_that_a_command_lacks_is_named(used, tmp_path):
    used.call("ACL", "SETUSER", "roost", "on", ">hunter2", "~*", "+@all", "-scan")
    url = used.url.replace("//", "//roost:hunter2@")

    assert "'scan'" in _error(tmp_path, "rebuild", "--redis-url", url)


def test_an_error_that_roost_does_not_know_is_given_without_a_traceback(tmp_path):
    with RedisServer(tmp_path / "redis", "--rename-command", "SCAN", "") as redis:
        [line] = _error(tmp_path, "--redis-url", redis.url).splitlines()

    assert line.endswith("unknown command 'SCAN'")


def test_a_server_with_too_many_clients_is_named(used, tmp_path):
    with closing(server_at(used.url)) as only_client:
        only_client.call("CONFIG", "SET", "maxclients", 1)

        assert "max number of clients" in _error(tmp_path, "--redis-url", used.url)


def test_a_health_check_names_the_server_that_is_down(used, tmp_path):
    queue = f"127.0.0.1:{free_port()}"
    flags = "--redis-url", used.url, "--queue-url", f"redis://:hunter2@{queue}"

    said = _error(tmp_path, "worker", "--check", *flags)

    assert f"cannot use Redis at redis://{queue}: it does not answer" in said
    assert "Connection refused" in said


def test_a_sentinel_that_is_given_as_the_store_is_named(tmp_path):
    with (
        primary_and_replica(tmp_path) as (primary, _),
        Sentinel(tmp_path / "sentinel", primary, 1) as sentinel,
    ):
        said = _error(tmp_path, "--redis-url", f"redis://127.0.0.1:{sentinel.port}")

    assert "is a Sentinel; give redis+sentinel://" in said


def test_a_port_of_another_program_is_named(tmp_path):
    def answer():
        with listener.accept()[0] as client:
            client.recv(4096)
            client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            client.recv(4096)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        url = f"redis://127.0.0.1:{listener.getsockname()[1]}"

        assert "what answers is not Redis" in _error(tmp_path, "--redis-url", url)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('exec "$store" "$@" --no-such-setting 1', "Bad directive"),
        ("kill -KILL $$", "it was ended by signal 9, and logged nothing"),
    ],
)
def test_a_store_that_ends_before_it_logs_is_not_explained_by_an_old_line(tmp_path, script, cause):
    with embedded.embedded_store(tmp_path / "data", print):
        pass
    env = wrapped_store(tmp_path, f'[ "$1" = --version ] && exec "$store" "$@"\n{script}')

    assert cause in _error(tmp_path, env=env)


def test_a_web_process_that_cannot_start_logs_why(tmp_path):
    env = customised(
        tmp_path / "site", "import sys; sys.modules['roost.server.application'] = None"
    )

    said = _error(tmp_path, "--workers", 0, env=env)

    assert "import of roost.server.application halted" in said
    assert "the web server did not start: it exited with" in said
