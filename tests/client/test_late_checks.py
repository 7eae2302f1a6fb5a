"""A check of a ladder's log that ends late loses no lie, and invents none."""

import math
import threading

import httpx
import pytest

from roost.client import Client, Mismatch
from tests.client.in_process import player
from tests.lying.harness import Operator
from tests.lying.ladders import Contest

CHECK_SECONDS = "roost.client._ladder_watch._CHECK_SECONDS"


@pytest.fixture
def operator(real_world, tmp_path, monkeypatch):
    monkeypatch.setattr(CHECK_SECONDS, math.inf)
    return Operator(real_world, tmp_path)


@pytest.fixture
def ada(operator):
    return player(operator, "ada")


@pytest.fixture
def contest(operator, ada):
    return Contest(operator, ada, player(operator, "bob"))


def test_holding_back_the_log_does_not_excuse_a_picked_deal(operator, ada, contest):
    def hold_back_the_next_read(body, serve):
        operator.lie_once("/checkpoint", lambda *_: httpx.Response(503))
        return serve(body)

    restarted = Client(ada.url, ada.token, transport=operator, patience=0)
    operator.lie_once("/entries", hold_back_the_next_read)
    restarted.enter_ladder(contest.id)
    operator.append(contest.next_game(), lambda referee: referee.join("ada", None, "picked"))
    with pytest.raises(Mismatch, match="without your entropy"):
        restarted.me()


def test_close_raises_a_mismatch_that_no_call_has(operator, ada, contest, monkeypatch):
    game = contest.next_game()
    ada.game(game)
    monkeypatch.setattr(CHECK_SECONDS, 0)
    operator.lie_once("/checkpoint", lambda *_: httpx.Response(200, text="forged"))
    ada.game(game)
    with pytest.raises(Mismatch, match="malformed"):
        ada.close()
    ada.close()


def test_a_check_that_close_cuts_short_accuses_nobody(operator, ada, contest, monkeypatch, caplog):
    game, closed, checks = contest.next_game(), threading.Event(), []
    ada.game(game)
    checkpoint = ada.checkpoint(contest.id)

    def answer_late(*_):
        checks.append(threading.current_thread())
        closed.wait(30)
        return httpx.Response(200, text=checkpoint)

    monkeypatch.setattr(CHECK_SECONDS, 0)
    operator.lie_once("/checkpoint", answer_late)
    ada.game(game)
    ada.close()
    closed.set()
    checks[0].join(30)
    assert [it.message for it in caplog.records if it.name == "roost.client"] == []
