"""No move or join waits for a read of a ladder, and no check is lost when such reads fail."""

import math
import threading
from uuid import uuid4

import httpx
import pytest

from roost.client import Client, Mismatch
from roost.runner.session import LadderSession
from roost.runner.turns import TurnRunner
from roost.runner.watched_bot import WatchedBot
from tests.support.processes import eventually

GAMES = 3


class TroubledReads(httpx.HTTPTransport):
    """From the entry until `mended` is set, reads of ladders hang, or are answered `status`."""

    def __init__(self, status=None):
        super().__init__()
        self.status, self.has_entered, self.mended = status, False, threading.Event()
        self.troubled, self.forges = 0, False

    def handle_request(self, request):
        path = request.url.path
        is_read = request.method == "GET" and path.startswith("/v1/ladders/")
        if is_read and self.has_entered and not self.mended.is_set():
            self.troubled += 1
            if self.status:
                code = "rate_limited" if self.status == 429 else "unavailable"
                return httpx.Response(self.status, json={"code": code, "detail": "Not now."})
            self.mended.wait(60)
        if self.forges and path.endswith("/checkpoint"):
            return httpx.Response(200, text="forged")
        self.has_entered |= path.endswith("/entries")
        return super().handle_request(request)


@pytest.fixture(autouse=True)
def every_check_is_due(monkeypatch):
    monkeypatch.setattr("roost.client._ladder_watch._CHECK_SECONDS", 0)


@pytest.fixture
def host(serve):
    with Client(serve.url) as client:
        client.register(uuid4().hex)
        yield client


def entrant(host, reads, patience, games=GAMES):
    terms = {"bots": ["random"], "games": games, "concurrency": 2, "wait_for_player": True}
    ladder = host.create_ladder("Henhouse", "piou-piou", 2, **terms)
    client = Client(host.url, host.token, transport=reads, patience=patience)
    client.enter_ladder(ladder["id"])
    return client, ladder


@pytest.fixture
def bot(tmp_path, monkeypatch):
    (tmp_path / "first.py").write_text("def play(position): return position.snapshot['legal'][0]")
    monkeypatch.chdir(tmp_path)
    with WatchedBot("first:play") as bot:
        bot.begin(threading.Event())
        yield bot


@pytest.mark.parametrize(("status", "patience"), [(None, math.inf), (429, math.inf), (503, 0)])
def test_turns_go_on_and_the_last_check_still_finds_a_lie(host, status, patience):
    reads = TroubledReads(status)
    client, ladder = entrant(host, reads, patience)
    with client:
        turns, ended = client.turns(), 0
        while ended < GAMES:
            if (snapshot := next(turns))["result"]:
                ended += 1
            else:
                client.move(snapshot, snapshot["legal"][0])
        assert reads.troubled > 0 if status else reads.troubled == 1
        reads.forges = True
        reads.mended.set()
        with pytest.raises(Mismatch, match="malformed"):
            client.check_ladder(ladder["id"])


@pytest.mark.parametrize("status", [None, 429, 503])
def test_a_bot_plays_all_its_games_while_its_ladder_cannot_be_read(host, bot, status):
    reads = TroubledReads(status)
    client, ladder = entrant(host, reads, math.inf)
    session = LadderSession(client, ladder, host.me()["name"], is_own=False, is_quick=bool)
    runner = TurnRunner(client, bot, ladder)

    finished = threading.Event()

    def mend_once_finished():
        try:
            eventually(lambda: host.ladder(ladder["id"])["status"] == "finished", pause=0.2)
            finished.set()
        finally:
            reads.mended.set()

    with client:
        threading.Thread(target=mend_once_finished, daemon=True).start()
        runner.play_during(session.run)
        client.check_ladder(ladder["id"])
    assert finished.is_set()
    assert reads.troubled >= 2
    assert str(runner.counts).endswith("moves, 0 faults, 0 timeouts")
    assert host.ladder(ladder["id"])["games_played"] == GAMES


def test_a_mismatch_that_is_found_in_the_background_stops_the_bot(host, bot):
    reads = TroubledReads()
    reads.mended.set()
    client, ladder = entrant(host, reads, math.inf, games=1000)
    reads.forges = True
    with client, pytest.raises(Mismatch, match="malformed"):
        TurnRunner(client, bot, ladder).play_during(lambda: threading.Event().wait(30))
    host.stop_ladder(ladder["id"])
