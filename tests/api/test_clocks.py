import secrets
from random import Random

import pytest

from domain.bots import HOUSE_BOTS
from domain.log.timestamps import add_millis, to_millis
from roost.evidence.verifier.game import verify
from tests.support.api import ok, play_on

DAY = 24 * 3600


@pytest.fixture(autouse=True)
def seeded_deals(monkeypatch):
    """Give every run the same games' seeds, and so the same cards."""
    monkeypatch.setattr(secrets, "token_bytes", Random(1).randbytes)


def movers(player, game):
    moves = (event["data"] for event in player.events(game) if event["type"] == "moved")
    return [(move["seat"], move["by"]) for move in moves]


def test_a_timeout_lands_at_its_deadline_and_never_before_however_often_a_job_runs(world):
    game, (ada, _) = world.seated(move_seconds=10)
    item = f"game:{ada.see(game)['id']}"
    world.pass_time(9.999)
    world.tasks.run("clocks", [item])
    assert movers(ada, game) == []
    world.pass_time(0.001)
    world.work()
    world.node().tasks.run("clocks", [item, item])
    assert movers(ada, game) == [(0, "timeout")]


def test_a_late_move_stands_if_it_is_appended_before_the_timeout(world):
    game, (ada, _) = world.seated(move_seconds=1)
    world.pass_time(5)
    ok(ada.send(game, ada.see(game)["legal"][0]))
    world.work()
    assert movers(ada, game) == [(0, "player")]


def test_a_fox_played_just_before_the_deadline_gives_its_target_a_full_clock(real_world):
    world, fox = real_world, None
    while fox is None:
        game, players = world.seated(move_seconds=10)
        for seed in range(300):
            shown = play_on(game, players, moves=1, seed=seed)
            if shown["result"]:
                break
            thief = players[shown["awaiting"][0]]
            if fox := next((m for m in thief.see(game)["legal"] if m["type"] == "steal"), None):
                break
    world.pass_time(9.999)
    shown = ok(thief.send(game, fox))
    assert shown["deadline"] == add_millis(shown["events"][0]["at"], 10_000)
    world.pass_time(9.999)
    world.work()
    assert thief.see(game)["view"]["fox"]["target"] == fox["target"]
    world.pass_time(0.001)
    world.work()
    assert movers(thief, game)[-1] == (fox["target"], "timeout")


def test_a_house_bot_pauses_for_its_delay_and_never_times_out(world):
    game, (ada,) = world.seated(players=1, bots=["random"], first_seat=1, move_seconds=1)
    world.pass_time(1.499)
    world.work()
    assert (movers(ada, game), ada.see(game)["deadline"]) == ([], None)
    world.pass_time(0.001)
    world.work()
    assert movers(ada, game) == [(1, "bot")]


def test_a_failing_house_bot_plays_its_default_move(world, monkeypatch):
    monkeypatch.setitem(HOUSE_BOTS, "random", lambda position: 1 / 0)
    game, (ada,) = world.seated("cluk-cluk", players=1, bots=["random"], bot_delay_ms=0)
    world.work()
    assert ada.see(game)["view"]["passed"] == [False, True]


def test_an_outage_gives_a_wait_back_the_time_lost_and_its_passes_stand(world):
    game, (ada, bo) = world.seated("cluk-cluk", move_seconds=10)
    before = ok(ada.send(game, {"type": "pass"}))
    world.pass_time(4)
    world.go_down(100)
    world.work()
    after = bo.see(game)
    assert to_millis(after["deadline"]) - to_millis(before["deadline"]) == 100_000
    assert (after["step"], after["awaiting"]) == (before["step"], [1])
    assert bo.events(game)[-1]["type"] == "extended"
    world.pass_time(6)
    world.work()
    assert movers(ada, game) == [(0, "player"), (1, "timeout")]
    ok(bo.send(game, {"type": "resign"}))
    assert verify(ada.see(f"{game}/replay"))["problems"] == []


def test_a_gap_of_under_three_seconds_is_no_outage(world):
    game, (ada, _) = world.seated(move_seconds=2)
    world.go_down(2.9)
    world.work()
    assert movers(ada, game) == [(0, "timeout")]


def test_workers_time_nobody_out_while_no_web_node_is_up(world):
    game, (ada, _) = world.seated(move_seconds=1)
    world.pass_time(0)
    for _ in range(3):
        world.clock.advance(2)
        world.work(rounds=1)
    assert movers(ada, game) == []


def test_a_game_with_no_event_for_thirty_days_expires(world):
    waiting = world.player().create()
    running, (ada, _) = world.seated(move_seconds=None)
    world.pass_time(30 * DAY - 1)
    world.work()
    assert ada.see("/v1/games", status="finished")["games"] == []
    world.pass_time(1)
    world.work()
    assert [ada.see(game)["result"]["reason"] for game in (waiting, running)] == ["expired"] * 2
    assert {key.rpartition(b":")[2] for key in world.db.call("KEYS", "*:due:*")} == {b"archive"}
