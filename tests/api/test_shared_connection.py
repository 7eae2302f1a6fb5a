"""The one connection to Redis that a process's requests share."""

import threading
from concurrent.futures import ThreadPoolExecutor

from service.storage.redis.connection import Server
from tests.support.processes import eventually


class GatedServer(Server):
    """Answers each command with itself, in an exchange that ends only when the test lets it."""

    def __init__(self):
        super().__init__(connect=None)
        self.gate, self.exchanges = threading.Semaphore(0), []

    def _attempt(self, commands):
        self.exchanges.append(commands)
        assert self.gate.acquire(timeout=30)
        return list(commands)


def test_an_answered_caller_does_not_wait_for_anothers_next_exchange():
    server, names, answered = GatedServer(), "abcdefgh", []

    def two_calls(name):
        answered.append(server.call(name))
        server.call(name, "again")

    with ThreadPoolExecutor(len(names) + 1) as threads:
        threads.submit(server.call, "first")
        eventually(lambda: server.exchanges)
        for name in names:
            threads.submit(two_calls, name)
        eventually(lambda: len(server._waiting) == len(names))
        server.gate.release(2)  # the first exchange, and the one that the others share
        try:
            eventually(lambda: len(answered) == len(names), seconds=2)  # before one gives up
        finally:
            server.gate.release(len(names))
    assert sorted(answered) == [(name,) for name in names]
