"""The analysis of a finished game: who gets it, who pays, and how often it is computed."""

import sys
import time
from dataclasses import replace
from itertools import count

import pytest

from domain.analysis.report import analyse
from domain.games.registry import VERSIONS
from service.moderation.admin import Note
from service.players import accounts
from service.settings import Limits
from service.storage import admin_log, analyses
from service.storage.capacity import Capacity, Memory
from service.storage.redis import keys
from service.storage.tasks import AnalysisRequest
from tests.support.analysis import while_waiting, with_a_worker
from tests.support.api import ok, play_on, refused
from tests.support.openapi import answer_validator

NOTE = Note("root", "a test")


@pytest.fixture
def computed(monkeypatch):
    """The id of each game that a worker has begun to analyse."""
    ids = []

    def noting(events):
        ids.append(events[0]["data"]["id"])
        return analyse(events)

    monkeypatch.setattr("workers.analysis.analyse", noting)
    return ids


@pytest.fixture
def no_wait(monkeypatch):
    monkeypatch.setattr("service.games.analyses._WAIT_SECONDS", 0)


def finished(world, name="piou-piou", moves=2, **options):
    game, players = world.seated(name, **options)
    play_on(game, players, moves=moves)
    ok(players[0].send(game, {"type": "resign"}))
    return game, players[0]


def ask(world, game, address="127.0.0.1"):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("service.api.edge.client_address", lambda *_: address)
        return world.spectator.get(f"{game}/analysis")


def is_not_ready(answer):
    problem = refused(answer, 503, "unavailable")
    return "not ready" in problem["detail"] and answer.headers["Retry-After"] == "1"


@pytest.mark.parametrize("name", ["piou-piou", "cluk-cluk"])
def test_it_is_the_analysis_of_the_replay_and_is_computed_once(world, computed, name):
    game, ada = finished(world, name, moves=4)
    world.work()
    assert computed == []

    with with_a_worker(world):
        found = ada.see(f"{game}/analysis")

    assert found == analyse(ada.see(f"{game}/replay")["events"])
    assert found["decisions"]
    answer_validator("get", "/v1/games/{id}/analysis", 200).validate(found)
    assert world.node().spectator.see(f"{game}/analysis") == found
    assert (computed, world.scheduled("analysis")) == ([game[-24:]], [])


def test_many_callers_at_once_cause_one_computation_on_two_workers(
    real_world, no_wait, monkeypatch
):
    world, (game, _), runs = real_world, finished(real_world), count()

    def as_another_worker_looks(events):
        next(runs)
        world.node().work(["analysis"], rounds=1)
        return analyse(events)

    monkeypatch.setattr("workers.analysis.analyse", as_another_worker_looks)
    assert all(is_not_ready(ask(world, game, address)) for address in ("a", "a", "::1", "c"))
    assert len(world.scheduled("analysis")) == 3
    world.work(["analysis"])

    assert (ask(world, game).status_code, next(runs)) == (200, 1)


def test_a_game_that_can_have_none_is_refused_and_gives_workers_nothing(real_world, monkeypatch):
    world = real_world
    running, (ada, _) = world.seated()
    for game in (running, ada.create()):
        refused(ada.get(f"{game}/analysis"), 409, "not_finished")
    game, _ = finished(world)
    monkeypatch.setattr("service.games.analyses._MOST_EVENTS", ada.see(game)["seq"] - 1)
    assert "roost analyse" in refused(ask(world, game), 422, "invalid")["detail"]
    monkeypatch.setitem(
        VERSIONS, ("piou-piou", 1), replace(VERSIONS["piou-piou", 1], evaluator=None)
    )
    assert "no evaluator" in refused(ask(world.node(), game), 422, "invalid")["detail"]
    assert world.scheduled("analysis") == []


def test_a_cancelled_table_has_an_empty_one(real_world):
    ada = real_world.player()
    ok(ada.delete(game := ada.create()))
    with with_a_worker(real_world):
        assert ada.see(f"{game}/analysis")["chances"] == []


def test_a_private_games_analysis_needs_its_invite_even_when_it_is_ready(real_world):
    game, ada = finished(real_world, private=True)
    with with_a_worker(real_world):
        found = ada.see(f"{game}/analysis")

    refused(ask(real_world, game), 404, "not_found")
    assert real_world.spectator.see(f"{game}/analysis", invite=ada.see(game)["invite"]) == found


@pytest.mark.parametrize(
    ("act", "refusal"), [("hide", (404, "not_found")), ("ban", (401, "unauthorized"))]
)
def test_the_operators_act_holds_for_a_request_that_was_waiting(
    real_world, monkeypatch, act, refusal
):
    world, (game, _), stranger = real_world, finished(real_world), real_world.player()
    monkeypatch.setattr(admin_log, "CACHE_SECONDS", 0)
    monkeypatch.setattr(accounts, "TOKEN_CACHE_SECONDS", 0)

    def act_and_work():
        getattr(world.service.admin, act)(game[-24:] if act == "hide" else stranger.name, NOTE)
        world.work(["analysis"])

    with while_waiting(act_and_work):
        refused(stranger.get(f"{game}/analysis"), *refusal)


def test_callers_take_turns_even_for_a_game_that_a_greedy_one_asked_for_first(
    real_world, no_wait, computed
):
    world = real_world
    games = [finished(world, moves=0)[0] for _ in range(5)]
    for game, address in [*((game, "greedy") for game in games), (games[-1], "modest")]:
        world.clock.advance(0.01)
        ask(world, game, address)

    world.work(["analysis"])

    assert computed == [games[number][-24:] for number in (0, 4, 1, 2, 3)]


def test_the_work_is_charged_to_the_caller_who_asked_for_it(real_world):
    game, ada = finished(real_world, moves=10)
    node = real_world.node(limits=Limits(address_requests=ada.see(game)["seq"] // 3 + 6))

    with with_a_worker(node):
        ok(ask(node, game, "first"))

    refused(ask(node, game, "first"), 429, "rate_limited")
    assert [ask(node, game, "later").status_code for _ in range(2)] == [200, 200]


def test_a_failure_is_reported_and_not_tried_again_for_a_while(real_world, monkeypatch, caplog):
    world, (game, _) = real_world, finished(real_world)
    monkeypatch.setattr("workers.analysis.analyse", lambda events: 1 / 0)

    with with_a_worker(world):
        for _ in range(2):
            assert "analysis failed" in refused(ask(world, game), 500, "internal")["detail"]
    world.work(["analysis"])

    assert caplog.text.count(f"the analysis of game {game[-24:]} failed") == 1
    assert world.scheduled("analysis") == []
    assert world.db.call("TTL", keys.analysing(game[-24:])) > 0


def test_a_game_that_kills_its_worker_is_tried_again_only_on_request(
    real_world, no_wait, monkeypatch
):
    world, (game, _) = real_world, finished(real_world)
    ask(world, game)
    with monkeypatch.context() as patch:
        patch.setattr("workers.analysis.analyse", lambda events: sys.exit())
        with pytest.raises(SystemExit):
            world.work(["analysis"])
    assert world.scheduled("analysis") == []

    claim = keys.analysing(game[-24:])
    assert world.db.call("TTL", claim) > 0
    world.db.call("DEL", claim)  # as it does when it expires
    assert is_not_ready(ask(world, game))
    world.work(["analysis"])
    ok(ask(world, game))


def test_a_request_whose_caller_has_gone_is_dropped(real_world, computed, no_wait, monkeypatch):
    game, _ = finished(real_world)
    monkeypatch.setattr(analyses, "_WANTED_SECONDS", 1)
    assert is_not_ready(ask(real_world, game))
    time.sleep(1.1)

    real_world.work(["analysis"])
    assert (computed, real_world.scheduled("analysis")) == ([], [])
    monkeypatch.setattr(analyses, "_WANTED_SECONDS", 60)
    assert is_not_ready(ask(real_world, game))
    real_world.work(["analysis"])
    assert computed == [game[-24:]]


def test_a_request_for_a_game_that_has_gone_is_dropped(real_world, computed, caplog):
    store = real_world.service.store
    running = real_world.seated()[0][-24:]
    for game_id in ("0" * 24, running):
        store.analyses.request(AnalysisRequest("ada", game_id), store.clock.ms())

    real_world.work(["analysis"])

    assert (computed, real_world.scheduled("analysis"), caplog.text) == ([], [], "")


def test_another_ending_after_a_restore_and_new_weights_each_get_a_new_analysis(
    real_world, computed, monkeypatch
):
    world = real_world
    game, players = world.seated()
    stream = keys.stream("game", game[-24:])
    backup, found = world.db.call("DUMP", stream), []
    with with_a_worker(world):
        for player in players:
            world.db.call("RESTORE", stream, 0, backup, "REPLACE")
            ok(player.through(world.node().http).send(game, {"type": "resign"}))
            found.append(player.see(f"{game}/analysis")["chances"][-1]["seats"])
        assert found == [[0, 1], [1, 0]]

        monkeypatch.setattr(analyses, "_digest_of_evaluator", lambda weights: "new")
        ok(ask(world, game))
    assert len(computed) == 3


def test_what_is_kept_expires_and_stays_within_a_twentieth_of_the_stores_memory(world, monkeypatch):
    game, _ = finished(world)
    store, key = world.service.store, keys.analyses(game[-24:])
    log = store.games.load(game[-24:])
    analysis = analyse(log.events(0, log.table.seq))
    monkeypatch.setattr(Capacity, "memory", lambda _: Memory(0, 20 * 16 * 3000))
    sizes = []
    for number in range(20):
        table = log.table._replace(hash=f"{number:02}" * 32)
        store.analyses.keep(table, analysis)
        assert store.analyses.find(table)
        sizes.append(sum(map(len, world.db.call("HVALS", key))))

    assert 2000 < max(sizes) < 3010
    assert world.db.call("TTL", key) > 0


def test_a_nearly_full_store_gives_the_analyses_that_it_has_and_no_new_one(real_world, monkeypatch):
    world, (ready, _), (other, _) = real_world, finished(real_world), finished(real_world)
    with with_a_worker(world):
        ok(ask(world, ready))
    monkeypatch.setattr(Capacity, "memory", lambda _: Memory(95, 100))

    ok(ask(world, ready))
    assert "nearly full" in refused(ask(world, other), 503, "unavailable")["detail"]
    assert world.scheduled("analysis") == []
