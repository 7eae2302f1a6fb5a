"""Everyone who asks for a quick match gets exactly one table."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.errors import StoreUnavailable
from service.games.writer import GameWriter
from service.settings import Limits
from tests.support.api import ok, refused
from tests.support.openapi import answer_validator

PATH = "/v1/quick-match"


def ask(player, key=None, game="piou-piou", **more):
    return ok(player.post(PATH, {"game": game, **more}, key=key))


def path_of(answer):
    return f"/v1/games/{answer['table']['id']}"


def names(answer):
    return [seat["name"] for seat in answer["table"]["seats"]]


def all_games(world):
    return world.spectator.see("/v1/games", limit=200)["games"]


def test_two_who_want_the_same_game_share_a_table_until_it_ends(world):
    ada, bo, cy = map(world.player, ("ada", "bo", "cy"))
    assert ask(ada) == ask(ada) == {"table": None, "house_offered": False}
    assert ask(cy, game="cluk-cluk")["table"] is None
    found = ask(bo, key="k")
    answer_validator("post", PATH, 200).validate(found)
    game = path_of(found)
    assert (names(found), path_of(ask(ada))) == (["ada", "bo"], game)
    refused(cy.post(f"{game}/join"), 409, "seat_taken")
    ada.join(game), bo.join(game)
    world.clock.advance(30)
    assert ask(ada)["table"]["status"] == "running"
    assert path_of(ok(ada.delete(PATH, game="piou-piou"))) == game
    ok(ada.send(game, {"type": "resign"}))
    assert path_of(ask(bo, key="k")) == game, "a late repeat does not ask anew"
    assert ask(ada)["table"] is None
    assert path_of(ask(bo)) != game


def test_the_house_is_offered_after_a_wait_and_a_player_comes_first(world):
    ada, bo, cy = map(world.player, ("ada", "bo", "cy"))
    offers = []
    for _ in range(4):
        offers.append(ask(ada)["house_offered"])
        world.clock.advance(5)
    assert offers == [False, False, False, True]
    assert names(ask(ada, house="search")) == ["ada", "search"]
    assert ask(bo)["table"] is None, "ada waits no more"
    assert names(ask(cy, house="random")) == ["bo", "cy"]
    assert names(ask(bo, house="random")) == ["bo", "cy"]
    assert len(all_games(world)) == 2
    refused(ada.post(PATH, {"game": "piou-piou", "house": "nobody"}), 422, "invalid")


def test_nobody_is_paired_with_a_player_who_has_gone(world):
    ada, bo, cy = map(world.player, ("ada", "bo", "cy"))
    ask(ada)
    world.clock.advance(11)
    assert ask(bo)["table"] is None
    assert ok(bo.delete(PATH, game="piou-piou"))["table"] is None
    assert ask(cy)["table"] is None
    assert all_games(world) == []


@pytest.mark.parametrize("how", ["silently", "by cancelling"])
def test_a_player_whose_partner_leaves_waits_again(world, how):
    ada, bo, cy = map(world.player, ("ada", "bo", "cy"))
    ask(ada)
    game = path_of(ask(bo))
    bo.join(game)
    if how == "silently":
        world.clock.advance(19)
        assert path_of(ask(bo)) == game
        world.clock.advance(2)
    else:
        ok(ada.delete(PATH, game="piou-piou"))
    assert ask(bo)["table"] is None
    assert names(ask(cy)) == ["bo", "cy"]
    replay = bo.see(f"{game}/replay")
    assert replay["events"][-1]["data"]["reason"] == "cancelled"
    assert replay["signature"], "it passes its audit"


def test_a_node_that_dies_after_pairing_loses_nobody(world, monkeypatch):
    def die(*_, **__):
        raise StoreUnavailable("killed")

    ada, bo, cy = map(world.player, ("ada", "bo", "cy"))
    ask(ada)
    with monkeypatch.context() as patch:
        patch.setattr(GameWriter, "create", die)
        refused(bo.post(PATH, {"game": "piou-piou"}, key="k"), 503, "unavailable")
    other = world.node().http
    assert ask(cy.through(other))["table"] is None
    assert path_of(ask(ada.through(other))) == path_of(ask(bo.through(other), key="k"))
    assert len(all_games(world)) == 1


def test_a_crowd_that_asks_twice_at_once_on_three_nodes_gets_one_table_each(real_world):
    nodes = [real_world.http, real_world.node().http, real_world.node().http]
    players = [real_world.player() for _ in range(31)]
    callers = [p.through(nodes[(n + i) % 3]) for n, p in enumerate(players) for i in (0, 1)]
    with ThreadPoolExecutor(16) as pool:
        first = list(pool.map(ask, callers))
        last = list(pool.map(lambda caller: ask(caller, house="random"), callers))
    for caller, early, late in zip(callers, first, last, strict=True):
        assert caller.name in names(late)
        assert not early["table"] or path_of(early) == path_of(late)
    seats = Counter(seat["name"] for game in all_games(real_world) for seat in game["seats"])
    assert seats == Counter(["random", *(player.name for player in players)])


def test_a_refused_game_with_the_house_leaves_a_player_free_for_another(real_world):
    world = real_world.node(limits=Limits(bot_games=1))
    ada, bo = world.player("ada"), world.player("bo")
    ada.create(seats=[{}, {"bot": "random"}])
    refused(ada.post(PATH, {"game": "piou-piou", "house": "random"}), 429, "rate_limited")
    ask(bo)
    assert names(ask(ada)) == ["bo", "ada"]


def test_a_required_query_parameter_is_asked_for_when_there_is_no_query_at_all(world):
    problem = refused(world.player().delete("/v1/quick-match"), 422, "invalid")
    assert problem["detail"] == "game: is missing"


@pytest.mark.parametrize("how", ["by asking on", "by withdrawing late", "by way of the house"])
def test_a_player_who_never_joins_does_not_become_the_same_partner_again(world, how):
    ada, troll, cy, dee = map(world.player, ("ada", "troll", "cy", "dee"))
    ask(troll)
    ada.join(path_of(ask(ada)))
    world.clock.advance(19 if how == "by withdrawing late" else 21)
    if how == "by withdrawing late":
        ok(troll.delete(PATH, game="piou-piou"))
    assert ask(ada)["table"] is None
    if how == "by way of the house":
        assert names(ask(troll, house="random")) == ["troll", "random"]
        ok(troll.delete(PATH, game="piou-piou"))
    assert [ask(each)["table"] for each in (troll, ada, troll, ada)] == [None] * 4
    assert names(ask(cy)) == ["ada", "cy"]
    ask(troll)
    assert names(ask(dee)) == ["troll", "dee"], "others are not kept from it"


def test_two_who_missed_each_other_are_paired_again_after_five_minutes(real_world):
    ada, bo = real_world.player("ada"), real_world.player("bo")
    ask(ada), ask(bo)
    real_world.clock.advance(21)
    assert [ask(each)["table"] for each in (ada, bo)] == [None] * 2
    real_world.clock.advance(301)
    ask(ada)
    assert names(ask(bo)) == ["ada", "bo"]


def test_at_the_limit_of_open_games_a_late_partner_is_still_given_up(real_world):
    world = real_world.node(limits=Limits(open_games=1))
    ada, bo = world.player(), world.player()
    ask(bo)
    ada.join(game := path_of(ask(ada)))
    world.clock.advance(21)
    assert (ask(ada)["table"], ada.see(game)["status"]) == (None, "finished")


def test_at_the_limit_of_open_games_a_refusal_keeps_no_pairing_and_withdrawing_works(real_world):
    world = real_world.node(limits=Limits(open_games=1))
    ada = world.player()
    game = ada.create()
    refused(ada.post(PATH, {"game": "piou-piou", "house": "random"}), 429, "rate_limited")
    assert ok(ada.delete(PATH, game="piou-piou"))["table"] is None
    ok(ada.delete(game))
    assert ask(ada)["table"] is None
    found = ask(ada, house="random")
    ada.join(path_of(found))
    assert path_of(ask(ada)) == path_of(found), "her own table does not count against her asking"


def test_a_pairing_whose_table_was_never_made_lapses(real_world, monkeypatch):
    ada = real_world.player()
    with monkeypatch.context() as patch:
        patch.setattr(GameWriter, "create", lambda *_, **__: 1 / 0)
        refused(ada.post(PATH, {"game": "piou-piou", "house": "random"}), 500, "internal")
    real_world.clock.advance(3600)
    assert ask(ada)["table"] is None
