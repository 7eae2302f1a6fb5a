"""The client against scripted servers that fail, go silent or are not Roost at all."""

import json
import socket
import threading
from contextlib import ExitStack
from itertools import islice

import httpx
import pytest

from roost.client import Client, Refused, Unreachable

STREAM = {"Content-Type": "text/event-stream"}
KEYS = httpx.Response(200, json={"keys": []})


def scripted(*answers, **options):
    """(a client whose server gives these answers in turn, the requests that it gets)."""
    script, requests = list(answers), []

    def answer(request):
        requests.append(request)
        if isinstance(found := script.pop(0), Exception):
            raise found
        return found

    return Client("http://roost.test", transport=httpx.MockTransport(answer), **options), requests


def problem(status, code, **headers):
    return httpx.Response(status, json={"code": code, "detail": "No."}, headers=headers)


def messages(*values):
    return "".join(f"data: {json.dumps(v, ensure_ascii=False)}\n\n" for v in values).encode()


def stream(content):
    return httpx.Response(200, headers=STREAM, content=[bytes([byte]) for byte in content])


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between attempts, which pass on a clock of their own."""
    taken = []
    monkeypatch.setattr(threading.Event, "wait", lambda _, seconds: taken.append(seconds))
    monkeypatch.setattr("roost.client._connection.time.monotonic", lambda: sum(taken))
    return taken


def test_pauses_grow_until_patience_runs_out(pauses):
    client, _ = scripted(*[httpx.ConnectError("refused")] * 50, patience=20)
    with pytest.raises(Unreachable, match=r"roost\.test does not answer: refused"):
        client.public_keys()
    assert pauses[0] <= 0.1 < 1 <= pauses[-1] <= 2
    assert 18 <= sum(pauses) <= 20


def test_retry_after_is_honoured_and_a_proxys_failure_is_retried(pauses):
    busy = problem(429, "rate_limited", **{"Retry-After": "7"})
    client, _ = scripted(busy, httpx.Response(502, text="<h1>Bad Gateway</h1>"), KEYS)
    assert client.public_keys() == []
    assert [int(seconds) for seconds in pauses] == [7, 0]


@pytest.mark.parametrize("when", ["3600", "Fri, 31 Dec 2999 23:59:59 GMT"])
def test_a_wait_beyond_patience_is_refused_at_once(pauses, when):
    client, _ = scripted(problem(429, "rate_limited", **{"Retry-After": when}))
    with pytest.raises(Refused) as caught:
        client.public_keys()
    assert caught.value.retry_after >= 3600
    assert pauses == []


def test_a_retry_repeats_its_key_and_a_new_call_has_another(pauses):
    done = httpx.Response(200, json={})
    client, requests = scripted(problem(503, "unavailable"), done, done)
    client.rematch("g")
    client.rematch("g")
    first, again, other = (request.headers["Idempotency-Key"] for request in requests)
    assert first == again != other


@pytest.mark.parametrize(
    "answer",
    [
        httpx.Response(200, text="<html>"),
        httpx.Response(404, json={"detail": "Not Found"}),
        httpx.Response(301, headers={"Location": "https://roost.test/"}),
    ],
)
def test_a_server_that_is_not_roost_is_named_as_such(answer):
    client, _ = scripted(answer, answer)
    for call in (client.public_keys, lambda: next(client.turns())):
        with pytest.raises(Unreachable, match="is that a Roost server's address"):
            call()


@pytest.mark.parametrize("url", ["localhost:8000", "", "ftp://x", "http://x:y", "http://x:99999"])
def test_an_invalid_address_is_refused(url):
    with pytest.raises(ValueError, match="write it like http://"):
        Client(url)


def test_a_token_may_come_with_a_line_break_and_a_bad_one_is_not_quoted():
    client, requests = scripted(KEYS, token="abc.def\r\n")
    client.public_keys()
    assert requests[0].headers["Authorization"] == "Bearer abc.def"
    client.token = "sec ret"
    with pytest.raises(ValueError, match="no token") as caught:
        client.public_keys()
    assert "sec" not in str(caught.value)


def test_a_stream_cut_inside_an_event_resumes_before_it(pauses):
    events = [
        {"seq": 1, "type": "é\u2028"},
        {"seq": 2, "type": "x"},
        {"seq": 3, "type": "finished"},
    ]
    client, requests = scripted(stream(messages(*events[:2])[:-1]), stream(messages(*events[1:])))
    assert list(client.follow("g")) == events
    assert [request.url.params["after"] for request in requests] == ["0", "1"]


def test_resumed_turns_repeat_no_wait_and_miss_no_ending(pauses):
    def game(name, step, result=None):
        return {"id": name, "step": step, "result": result}

    a, b, ended, later = game("a", 1), game("b", 1), game("b", 2, {"winners": [0]}), game("a", 2)
    client, _ = scripted(
        stream(messages(a, b)),
        stream(messages(a, ended, later)),
        httpx.Response(200, json=a),
        httpx.Response(200, json=ended),
    )
    assert list(islice(client.turns(), 4)) == [a, b, ended, later]


def test_a_stream_that_falls_silent_is_resumed():
    events = [{"seq": 1, "type": "created"}, {"seq": 2, "type": "finished"}]
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(20)

        def serve():
            """One event a connection, which is then left open."""
            while True:
                connection = stack.enter_context(listener.accept()[0])
                is_resumed = b"after=1" in connection.recv(4096)
                connection.sendall(head + messages(events[is_resumed]))
                if is_resumed:
                    return

        server = threading.Thread(target=serve)
        server.start()
        with Client(f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=0.5) as client:
            assert list(client.follow("g")) == events
        server.join()
