"""The web process's own handling of a connection, in the test's process."""

from itertools import pairwise

import gevent
import pytest
from gevent import socket
from gunicorn.glogging import Logger

from roost.server import gunicorn_worker, web
from service.api.app import create_app
from service.settings import Settings


@pytest.fixture
def serve_connection(real_world):
    """Serve one end of a connection, with the real configuration."""
    config = web.WebServer(Settings(""), 0, 1).cfg
    worker = gunicorn_worker.RoostWorker(0, 0, [], None, 30, config, Logger(config))
    worker.wsgi = create_app(real_world.service)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield lambda client: worker.handle(listener, client, ("127.0.0.1", 1))
    worker.tmp.close()


class EagerClient:
    """A socket that never blocks. It notes how much it has given whenever another task runs."""

    def __init__(self, data):
        self.data, self.given, self.answers, self.marks = data, 0, 0, []

    def recv(self, size):
        part = self.data[self.given : self.given + size]
        self.given += len(part)
        return part

    def sendall(self, data):
        self.answers += data.startswith(b"HTTP/1.1")

    def watch(self):
        while True:
            self.marks.append((self.given, self.answers))
            gevent.sleep(0)

    def __getattr__(self, name):
        return lambda *_: None


def longest_runs(serve_connection, data):
    """The most bytes read, and the most requests answered, while no other task could run."""
    client = EagerClient(data)
    watcher = gevent.spawn(client.watch)
    serve_connection(client)
    watcher.kill()
    marks = [(0, 0), *client.marks, (client.given, client.answers)]
    assert client.given == len(data)
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(marks)]
    return max(size for size, _ in steps), max(answers for _, answers in steps)


@pytest.mark.parametrize("path", ["/v1/games", "/nowhere", "/v1/replays/verify"])
def test_others_run_while_a_long_body_is_read_or_discarded(serve_connection, path):
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {1 << 20}\r\n\r\n".encode()
    size, _ = longest_runs(serve_connection, head + bytes(1 << 20))
    assert size < 300_000


def test_others_run_between_pipelined_requests(serve_connection):
    _, answers = longest_runs(serve_connection, b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 50)
    assert answers == 1


def test_a_client_that_does_not_read_a_static_file_is_dropped(serve_connection, monkeypatch):
    monkeypatch.setattr(gunicorn_worker, "_WRITE_TIMEOUT_SECONDS", 0)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: x\r\n\r\n")
        theirs.shutdown(socket.SHUT_WR)
        with gevent.Timeout(20):
            serve_connection(ours)
        head, _, body = b"".join(iter(lambda: theirs.recv(1 << 16), b"")).partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200")
    assert 0 < len(body) < int(head.partition(b"Content-Length: ")[2].split()[0])
