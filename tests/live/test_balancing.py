"""Connections are spread over the web processes, and one that is stuck holds up none."""

import socket
import time
from contextlib import ExitStack

import gevent
import gevent.socket
import pytest

from roost.server import balancing
from roost.server.balancing import BalancedServer, ConnectionCounts


@pytest.fixture
def connect_to():
    """Start servers on one socket, connect six times, and give the indexes that answered."""

    def run(counts, indexes):
        def serve(index):
            return lambda client, _: client.sendall(b"%d" % index) or client.recv(1)

        for index in indexes:
            server = BalancedServer(listener.dup(), serve(index), counts=counts, index=index)
            server.start()
            stack.callback(server.stop)
        answers = []
        for _ in range(6):
            client = stack.enter_context(
                gevent.socket.create_connection(listener.getsockname(), 10)
            )
            answers.append(int(client.recv(1)))
        return answers

    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setblocking(False)
        yield run


def test_each_server_gets_its_share(connect_to, monkeypatch):
    monkeypatch.setattr(balancing, "_PATIENCE_SECONDS", 5)
    assert sorted(connect_to(ConnectionCounts(3), [0, 1, 2])) == [0, 0, 1, 1, 2, 2]


def test_a_process_that_accepts_nothing_holds_up_no_connection(connect_to):
    counts = ConnectionCounts(2)
    counts.report(1, 0)
    assert connect_to(counts, [0]) == [0] * 6


@pytest.mark.parametrize("loop_seconds", [0.004, 0.11])
def test_a_slow_loop_still_accepts_what_a_stuck_process_leaves(loop_seconds):
    """One loop is longer than the wait for another process, and one than the time after it."""
    counts, served = ConnectionCounts(2), []
    counts.report(1, 0)

    def serve(client, address):
        served.append(address)
        client.recv(1)

    with ExitStack() as stack:
        server = BalancedServer(("127.0.0.1", 0), serve, counts=counts, index=0)
        server.start()
        stack.callback(server.stop)
        for number in range(1, 4):
            stack.enter_context(socket.create_connection(server.address, 10))
            for _ in range(10):
                if len(served) < number:
                    time.sleep(loop_seconds)  # blocks the loop, as a request's work does
                    gevent.sleep(1e-6)
            assert len(served) == number


def test_a_new_process_takes_the_index_of_one_that_has_died():
    assert [ConnectionCounts(3).free_index(taken) for taken in ([], [0, 2], [0, 1, 2])] == [0, 1, 0]
