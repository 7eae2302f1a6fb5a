"""A program that enters with one client or process, and plays with another, keeps its proof."""

import multiprocessing
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest

from roost.client import Client
from tests.client import entering_programs


@pytest.fixture
def ada(serve):
    with Client(serve.url) as client:
        client.register(uuid4().hex)
        yield client


def entries_after(program, ada):
    """Run a program on a new ladder. Return for each of its entries whether it joins its games."""
    terms = {"bots": ["random"], "games": 3, "concurrency": 1, "wait_for_player": True}
    ladder = ada.create_ladder("Henhouse", "piou-piou", 2, **terms)["id"]
    words = [sys.executable, entering_programs.__file__, program, ada.url, ada.token, ladder]
    done = subprocess.run(words, capture_output=True, text=True, timeout=50)
    ada.stop_ladder(ladder)
    assert (done.returncode, done.stderr) == (0, "")
    return [it.get("joins", False) for it in ada.ladder_events(ladder) if it["type"] == "entered"]


@pytest.mark.parametrize(
    "program", ["enter_with_a_home", "enter_with_a_version", "enter_with_joins"]
)
def test_a_program_that_knows_of_joining_is_never_seated(ada, program):
    assert entries_after(program, ada) == [True]


@pytest.mark.parametrize(
    "program", ["enter_and_leave_the_play_to_a_child", "close_while_another_client_plays"]
)
def test_the_entry_is_left_alone_once_another_client_takes_turns(ada, program):
    assert entries_after(program, ada) == [True]


def test_a_child_does_not_wait_for_its_parents_check(ada):
    assert entries_after("fork_during_a_check", ada) == [False]


class TellsThePort(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = str(self.client_address[1]).encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


def test_a_child_does_not_use_its_parents_socket():
    with ThreadingHTTPServer(("127.0.0.1", 0), TellsThePort) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with Client(f"http://127.0.0.1:{server.server_port}") as client:
            port = client.checkpoint("any")
            child = multiprocessing.get_context("fork").Process(
                target=lambda: os._exit(client.checkpoint("any") == port)
            )
            child.start()
            child.join(30)
            assert (child.exitcode, client.checkpoint("any")) == (0, port)
        server.shutdown()
