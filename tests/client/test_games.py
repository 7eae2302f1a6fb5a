"""The client's methods for creating, playing and watching games."""

import pytest

from roost.client import Refused, shapes
from tests.client.in_process import has_shape, player, started_game


def test_every_route_has_a_method_and_every_answer_its_type(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    assert has_shape(ada.rules()["cluk-cluk"], shapes.Rules)
    spare = ada.create_game("cluk-cluk", [{}, {"player": "bob"}])["id"]
    ada.join(spare, seat=0)
    assert ada.leave(spare)["seats"][0]["kind"] == "open"
    with pytest.raises(Refused, match="not_seated"):
        ada.leave(spare)
    assert ada.cancel(spare)["result"]["reason"] == "cancelled"
    game = started_game(ada, bob)
    snapshot = next(ada.turns())
    assert [turn["seq"] for turn in ada.move_many().turns] == [snapshot["seq"]]
    moved = ada.move(snapshot, snapshot["legal"][-1])
    assert has_shape(moved, shapes.Snapshot)
    assert has_shape(moved["receipt"], shapes.Receipt)
    assert has_shape(moved["seats"][0], shapes.Seat)
    assert ada.wait(game, snapshot["seq"])["seq"] == moved["seq"]
    assert ada.game(game, at=snapshot["seq"])["view"] == snapshot["view"]
    assert has_shape(bob.resign(game)["result"], shapes.Result)
    assert list(ada.follow(game, after=2)) == ada.events(game)[2:]
    assert list(ada.follow(game, after=len(ada.events(game)))) == []
    assert has_shape(ada.events(game)[0], shapes.Event)
    [summary] = ada.games(game="piou-piou", status="finished", player="bob")
    assert (rematch := ada.rematch(game))["rematch_of"] == game
    assert has_shape(declined := bob.decline(rematch["id"]), shapes.Snapshot)
    assert declined["declined_by"] == 1
    assert has_shape(summary, shapes.GameSummary)
    alone = ada.create_game("piou-piou", [{}, {"bot": "gentle"}], first_seat=0)["id"]
    ada.join(alone)
    hint = ada.hint(alone)
    assert has_shape(hint, shapes.Hint)
    assert ada.move(ada.game(alone), hint["move"])["step"] == hint["step"] + 1
    # `rules` returns every game, so the route for one game needs no method.
    assert transport.routes_not_called("games") == {("GET", "/v1/rules/{game}")}


def test_a_call_whose_answer_is_lost_takes_effect_once(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    transport.lossy = True
    game = started_game(ada, bob)
    snapshot = ada.game(game)
    moved = ada.move(snapshot, snapshot["legal"][-1])
    transport.lossy = False
    assert len(list(ada.games())) == 1
    assert moved["events"] == ada.events(game, after=snapshot["seq"])


def test_a_move_for_a_wait_that_is_over_is_refused_as_stale(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    snapshot = ada.game(started_game(ada, bob))
    ada.move(snapshot, snapshot["legal"][-1])
    with pytest.raises(Refused) as caught:
        ada.move(snapshot, snapshot["legal"][-1])
    assert (caught.value.status, caught.value.code) == (409, "stale")


def test_joining_brings_fresh_entropy(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    joins = [
        event["data"] for event in ada.events(started_game(ada, bob)) if event["type"] == "joined"
    ]
    assert len({join["entropy"] for join in joins} - {None}) == 2


def test_a_private_game_opens_to_its_invite(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    game = ada.create_game("piou-piou", [{}, {}], private=True)
    with pytest.raises(Refused, match="not_found"):
        bob.join(game["id"])
    bob.invites[game["id"]] = game["invite"]
    assert bob.join(game["id"])["you"] == 0


def test_an_id_cannot_reach_another_route(transport):
    ada = player(transport, "ada")
    for odd in ("..", ".", "../me", "?limit=1", ""):
        with pytest.raises(Refused, match="not_found"):
            ada.game(odd)
