"""Hands are open only where no player could gain by that."""

import pytest

from domain.games.registry import GAMES
from tests.support.api import ok, play_on, refused
from tests.support.openapi import answer_validator

BOTS = [{"bot": "random"}, {"bot": "heuristic"}]


@pytest.mark.parametrize("name", GAMES)
def test_a_table_of_house_bots_shows_its_hands_while_it_runs(real_world, name):
    game, watcher = real_world.player().create(name, BOTS), real_world.spectator
    shown, hands = watcher.see(game), watcher.see(f"{game}/hands")
    answer_validator("get", "/v1/games/{id}/hands", 200).validate(hands)
    assert (shown["status"], shown["view"]["hand"], hands["seq"]) == ("running", None, shown["seq"])
    assert [len(view["hand"]) for view in hands["views"]] == shown["view"]["hand_sizes"]
    assert watcher.see(f"{game}/hands", at=1) == {"seq": 1, "views": []}
    refused(watcher.get(f"{game}/hands", at=999), 422, "invalid")


def test_a_private_table_of_house_bots_needs_its_invite(real_world):
    ada = real_world.player()
    game = ada.create(seats=BOTS, private=True)
    refused(real_world.spectator.get(f"{game}/hands"), 404, "not_found")
    ok(real_world.spectator.get(f"{game}/hands", invite=ada.see(game)["invite"]))


def test_one_player_closes_every_hand_until_the_end_even_after_resigning(real_world):
    game, [ada] = real_world.seated(players=1, bots=["random", "random"])
    refused(ada.get(f"{ada.create(seats=[{}, *BOTS])}/hands"), 403, "forbidden")
    refused(ada.get(f"{game}/hands"), 403, "forbidden")
    ok(ada.send(game, {"type": "resign"}))
    refused(real_world.spectator.get(f"{game}/hands", at=5), 403, "forbidden")


def test_a_finished_game_shows_what_each_seat_saw(real_world):
    game, players = real_world.seated(max_turns=6)
    at = play_on(game, players)["seq"] - 3
    views = real_world.spectator.see(f"{game}/hands", at=at)["views"]
    assert views == [player.see(game, at=at)["view"] for player in players]
