"""Hints in games against the house."""

import pytest

from domain.games.registry import GAMES
from service.settings import Limits
from tests.ladders.hosting import games_of, host
from tests.support.api import ok, refused
from tests.support.openapi import answer_validator


@pytest.mark.parametrize("name", GAMES)
def test_a_hint_is_a_legal_move_that_stays_the_same_and_changes_nothing(real_world, name):
    game, (ada,) = real_world.seated(name, 1, ["gentle", "random"])
    before, hint = ada.see(game), ada.see(f"{game}/hint")
    answer_validator("get", "/v1/games/{id}/hint", 200).validate(hint)
    assert hint["move"] in before["legal"]
    assert 0 < hint["chance"] < 1
    assert ada.through(real_world.node().http).see(f"{game}/hint") == hint
    assert ada.see(game)["seq"] == before["seq"]
    ok(ada.send(game, {**hint["move"], "step": hint["step"]}))


def test_only_an_awaited_player_against_the_house_gets_one(real_world):
    world = real_world

    def detail(caller, game, status, code):
        return refused(caller.get(f"{game}/hint"), status, code)["detail"]

    game, (ada,) = world.seated(players=1, bots=["gentle"], first_seat=1)
    shared, (bo, _) = world.seated(bots=["gentle"])
    ada.join(waiting := ada.create())
    detail(world.spectator, game, 401, "unauthorized")
    assert "no seat" in detail(bo, game, 403, "forbidden")
    assert "every other seat" in detail(bo, shared, 403, "forbidden")
    assert "every other seat" in detail(ada, waiting, 403, "forbidden")
    detail(ada, game, 409, "not_your_turn")
    ok(ada.send(game, {"type": "resign"}))
    detail(ada, game, 409, "not_running")
    host(world, cy := world.player(), bots=["random"], games=1)
    world.work()
    assert "ladder" in detail(cy, games_of(cy)[0], 403, "forbidden")


def test_its_work_counts_against_the_limit_on_requests(real_world):
    game, (ada,) = real_world.seated(players=1, bots=["random"])
    ada = ada.through(real_world.node(limits=Limits(token_requests=10)).http)
    assert [ada.get(f"{game}/hint").status_code for _ in range(7)][::6] == [200, 429]
