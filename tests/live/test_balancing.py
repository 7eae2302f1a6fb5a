"""Connections are spread over the web processes, and one that is stuck holds up none."""

import socket
from contextlib import ExitStack

import gevent
import gevent.socket
import pytest

from roost.server import balancing
from roost.server.balancing import BalancedServer, ConnectionCounts


@pytest.fixture
def connect_to():
    """Start servers on one socket, connect six times, and give the slots that answered."""

    def run(counts, slots):
        def serve(slot):
            return lambda client, _: client.sendall(b"%d" % slot) or client.recv(1)

        for slot in slots:
            server = BalancedServer(listener.dup(), serve(slot), counts=counts, slot=slot)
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


def test_a_new_process_takes_the_slot_of_one_that_has_died():
    assert [ConnectionCounts(3).free_slot(taken) for taken in ([], [0, 2], [0, 1, 2])] == [0, 1, 0]
