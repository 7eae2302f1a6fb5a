"""Clients that are slow, many or oversized, against a web process with little memory."""

import json
import resource
import socket
import sys
from contextlib import ExitStack
from http.client import HTTPResponse

import httpx
import pytest

from roost.server.embedded import url_of
from service import bootstrap
from service.settings import Settings
from tests.support.api import ok, play_on, refused, register, seated
from tests.support.long_games import stall
from tests.support.processes import Serve, eventually

MEMORY_CAP = 1 << 30


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    flags = "--max-streams", 3, "--web-processes", 1, "--workers", 0, "--no-rate-limit"
    with Serve(tmp_path_factory.mktemp("guards") / "data", *flags) as running:
        if sys.platform == "linux":
            for pid in running.children("roost.server.web"):
                resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        yield running


def open_streams(http):
    [line] = (x for x in http.get("/metrics").text.splitlines() if x.startswith("roost_open_str"))
    return float(line.split()[1])


def raw_request(serve, head, receive_buffer=None):
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", serve.port))
    connection.sendall(f"{head}\r\nHost: roost.test\r\n\r\n".encode())
    return connection


def test_past_the_cap_on_streams_the_answer_is_503_and_commands_still_work(http):
    game, (ada, _) = seated(http)
    with ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(http.stream("GET", f"{game}/stream"))
        for answer in (http.get(f"{game}/stream"), ada.get(game, after=9, wait=5)):
            refused(answer, 503, "unavailable")
            assert answer.headers["Retry-After"]
        ok(ada.send(game, {"type": "resign"}))
        eventually(lambda: open_streams(http) == 0)
    assert http.get(f"{game}/stream").status_code == 200


@pytest.mark.slow
def test_slow_senders_and_slow_listeners_are_dropped_and_hold_up_nobody(serve, http):
    game, players = seated(http, max_turns=10_000, move_seconds=None)
    service = bootstrap.connect(Settings(url_of(serve.data_dir)))
    stall(service, game.rpartition("/")[2], turns=9_900)
    service.store.close()
    head = "POST /v1/players HTTP/1.1\r\nContent-Length: 5000"
    with ExitStack() as stack:
        listener = stack.enter_context(raw_request(serve, f"GET {game}/stream HTTP/1.1", 1024))
        senders = [stack.enter_context(raw_request(serve, head)) for _ in range(100)]
        eventually(lambda: open_streams(http) == 1)
        seq = play_on(game, players, moves=5)["seq"]
        assert all(sender.recv(100).startswith(b"HTTP/1.1 400") for sender in senders)
        eventually(lambda: open_streams(http) == 0)
        got = b"".join(iter(lambda: listener.recv(1 << 16), b""))
    assert b"id: %d\n" % seq not in got
    with http.stream("GET", f"{game}/stream", params={"after": seq - 1}) as resumed:
        assert f"id: {seq}" in resumed.iter_lines()


def test_an_endless_body_is_refused_without_being_read(serve):
    for length in ("Content-Length: 99999999999", "Transfer-Encoding: chunked"):
        with raw_request(serve, f"POST /v1/players HTTP/1.1\r\n{length}") as connection:
            connection.sendall(b"ffffff\r\n" + b" " * 70_000)
            assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("item", [b"[],", b"0,", b'"",', b"["])
def test_a_replay_made_to_be_costly_is_refused_within_the_memory_cap(http, item):
    content = b'{"events": [' + item * (16_000_000 // len(item)) + b"0]}"
    answer = http.post("/v1/replays/verify", content=content)
    assert answer.status_code in (400, 413, 422), answer.text
    assert http.get("/healthz").is_success


def test_a_request_is_one_log_line_with_no_token_invite_or_seed(serve, http):
    ada = register(http, "\\n<script>")
    game = ada.create(private=True)
    invite = ada.see(game)["invite"]
    answer = ada.get(game, invite=invite)
    http.get(f"/{ada.token}", params={"token": ada.token, "invite": invite})
    with httpx.Client(trust_env=False, verify=False) as careless:
        careless.get(f"{serve.url}/v1/games/{invite}", headers={"Authorization": ada.token})
    ok(ada.delete(game))
    seed = ada.see(f"{game}/replay")["events"][-1]["data"]["seed"]
    log = serve.log.read_text()
    assert not any(secret in log for secret in (ada.token.partition(".")[2], invite, seed))
    [line] = (json.loads(x) for x in log.splitlines() if answer.headers["X-Request-Id"] in x)
    assert (line["route"], line["status"]) == ("GET /v1/games/{id}", 200)


@pytest.mark.parametrize(
    ("head", "body", "status"),
    [
        ("GET /v1/games?player=zoé HTTP/1.1", b"", 422),
        (f"GET /{'x' * 9000} HTTP/1.1", b"", 413),
        ("POST /v1/players HTTP/1.1\r\nTransfer-Encoding: chunked", b"zz\r\n", 400),
    ],
    ids=["not percent-encoded", "long URL", "badly chunked"],
)
def test_malformed_http_gets_a_problem_document(serve, head, body, status):
    with raw_request(serve, head) as connection:
        connection.sendall(body)
        with HTTPResponse(connection) as answer:
            answer.begin()
            assert answer.status == json.loads(answer.read())["status"] == status


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (f"GET /{'x' * 30_000} HTTP/1.1", 413),
        (
            "POST /v1/games HTTP/1.1\r\nConnection: close\r\nContent-Length: 30000\r\n\r\n"
            + " " * 29_000,
            401,
        ),
    ],
    ids=["unread head", "unread body"],
)
def test_a_request_refused_before_it_is_all_read_ends_without_a_reset(serve, head, status):
    with raw_request(serve, head) as connection, connection.makefile("rb") as answer:
        assert json.loads(answer.read().partition(b"\r\n\r\n")[2])["status"] == status


def test_replays_that_arrive_slowly_hold_up_no_other(serve, http):
    game, (ada, _) = seated(http)
    ok(ada.send(game, {"type": "resign"}))
    padded = ada.get(f"{game}/replay").content.ljust(400_000)
    with ExitStack() as stack:
        for _ in range(20):
            head = "POST /v1/replays/verify HTTP/1.1\r\nContent-Length: 16000000"
            stack.enter_context(raw_request(serve, head)).sendall(b"{")
        assert ok(http.post("/v1/replays/verify", content=padded))["valid"]


def test_a_long_poll_whose_client_has_left_gives_up_its_place(serve, http):
    game, (ada, _) = seated(http, move_seconds=None)
    with raw_request(serve, f"GET {game}?after={ada.see(game)['seq']}&wait=60 HTTP/1.1"):
        eventually(lambda: open_streams(http) == 1)
    eventually(lambda: open_streams(http) == 0)


def test_a_long_body_is_refused_and_the_connection_goes_on(http):
    refused(http.post("/v1/games", content=bytes(4 << 20)), 401, "unauthorized")
    assert http.get("/healthz").is_success
