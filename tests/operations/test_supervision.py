import os
import shlex
import signal
import socket
import time
from contextlib import ExitStack

import pytest

from tests.support.api import frames, ok, register, seated
from tests.support.lossy_proxy import LossyProxy
from tests.support.nodes import (
    QUEUES,
    Worker,
    alive,
    client,
    frozen,
    store_of,
    web_node,
    wrapped_store,
)
from tests.support.outages import bots_play
from tests.support.processes import RedisServer, eventually


def test_a_game_whose_worker_died_with_its_job_moves_within_ten_seconds(tmp_path):
    with (
        RedisServer(tmp_path / "redis") as redis,
        LossyProxy(redis.port) as proxy,
        web_node(tmp_path / "data", "--redis-url", redis.url) as node,
        Worker(tmp_path / "worker.log", "--redis-url", proxy.url, "--queue", "bots") as worker,
        client(node) as http,
    ):
        player, died = register(http), []
        bots_play(player)
        [pid] = worker.children()
        game, _ = seated(http, players=1, bots=["random"], first_seat=1, bot_delay_ms=1000)
        seq = player.see(game)["seq"]

        def kill():
            os.kill(pid, signal.SIGKILL)
            died.append(time.monotonic())
            return "lose"

        assert proxy.intercept(rb"(?s)XRANGE.*" + game[-24:].encode(), kill)
        assert player.see(game)["seq"] == seq
        assert player.see(game, after=seq, wait=20)["seq"] > seq
        assert time.monotonic() - died[0] < 10


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with web_node(tmp_path_factory.mktemp("node") / "data", "--workers", 1) as node:
        yield node


def _family(node):
    web = node.children("roost.server.web")
    return {
        "store": [pid] if (pid := store_of(node)) else [],
        "web server": web[:1],
        "web process": web[1:],
        "workers": node.children("roost.server.worker"),
    }


@pytest.mark.parametrize("kind", ["store", "web server", "web process", "workers"])
def test_serve_restarts_a_child_that_dies(node, kind):
    with client(node) as http:
        game, (player, _) = seated(http)
        before = player.see(game)
    family = _family(node)
    for pid in family[kind]:
        os.kill(pid, signal.SIGKILL)

    eventually(lambda: len(set(_family(node)[kind]) - set(family[kind])) == len(family[kind]))
    eventually(node.is_ready)
    with client(node) as http:
        assert player.through(http).see(game)["view"] == before["view"]
        bots_play(player.through(http))
    assert [len(pids) for pids in _family(node).values()] == [1, 1, 1, len(QUEUES)]
    assert alive(family["web process"] if kind == "web server" else family[kind]) == []


def test_serve_starts_cleanly_after_being_killed_and_leaves_no_orphan(node):
    with client(node) as http:
        game, (player, _) = seated(http)
        move = player.see(game)["legal"][0]
        answer = ok(player.send(game, move, key="first"))
    orphans = node.children()

    node.kill()
    node.start()

    eventually(lambda: not alive(orphans))
    with client(node) as http:
        assert (
            ok(player.through(http).send(game, move, key="first"))["receipt"] == answer["receipt"]
        )
        bots_play(player.through(http))
    assert "Traceback" not in node.log.read_text()


def test_a_store_that_outlives_a_killed_serve_is_stopped_before_another_starts(tmp_path):
    """Behind a shell it gets no signal when `serve` dies, just as on macOS."""
    folder, shielded = tmp_path / "data", wrapped_store(tmp_path, '"$store" "$@"; exit $?')
    with web_node(folder, env=shielded) as node:
        orphan = node.children("-server")[-1]
        node.kill()
    assert alive([orphan])

    with web_node(folder) as node:
        assert not alive([orphan])
        assert store_of(node)


def test_no_second_store_is_started_while_an_earlier_one_could_still_write(tmp_path):
    """The shell stands for a store that has closed its socket and is still writing."""
    gate = tmp_path / "gate"
    lingering = f"""trap '' TERM; "$store" "$@"; [ "$1" = --version ] && exit
        for _ in $(seq 600); do [ -e {shlex.quote(str(gate))} ] || sleep 0.1; done"""
    with web_node(tmp_path / "data", env=wrapped_store(tmp_path, lingering)) as node:
        node.kill()
    second = web_node(tmp_path / "data")
    has_started, second.is_ready = second.is_ready, second.log.read_text

    with second:
        try:
            assert second.log.read_text().startswith("Waiting for an earlier store")
            assert second.children() == []
        finally:
            gate.touch()
        eventually(has_started)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_everything_within_ten_seconds_with_streams_open(node, number):
    with client(node) as http, ExitStack() as stack:
        game, (player, _) = seated(http)
        streams = [
            stack.enter_context(http.stream("GET", path, headers=player.headers())).iter_lines()
            for path in [f"{game}/stream", "/v1/me/stream"] * 20
        ]
        assert all(next(lines).startswith(":") for lines in streams)
        family, began = node.children(), time.monotonic()

        try:
            assert node.stop(number) == 0
            assert time.monotonic() - began < 10
            eventually(lambda: not alive(family), began + 10 - time.monotonic())
            assert all(any(frames(lines)) for lines in streams)
            for lines in streams:
                list(lines)  # a stream that was cut off, not ended, would raise
        finally:
            node.start()


def test_a_stopping_server_refuses_connections_that_it_would_not_serve(tmp_path):
    def is_refused():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", node.port)) != 0

    with web_node(tmp_path / "data") as node, frozen(store := store_of(node)):
        node.process.send_signal(signal.SIGTERM)
        eventually(is_refused)
        assert alive([store]), "the port stayed open until all else had stopped"


def test_children_that_do_not_answer_cannot_hold_up_a_stop(node):
    family, began = node.children(), time.monotonic()
    with frozen(*family):
        try:
            assert node.stop() == 0
            eventually(lambda: not alive(family), began + 10 - time.monotonic())
        finally:
            node.start()
