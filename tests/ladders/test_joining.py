"""Entrants that join their games with entropy, and those that do not come."""

import json

import pytest

from service.games.turn_feed import TurnFeed
from tests.ladders.hosting import games_of, host, records, rows, wait
from tests.support.api import ok, refused


@pytest.fixture
def world(real_world):
    return real_world


def joiners(world, *players, **terms):
    """Return a ladder's path, and that of its first game, which waits for the players."""
    ladder = host(world, **{"concurrency": 1, **terms})
    for player in players:
        ok(player.post(f"{ladder}/entries", {"joins": True}))
    world.work()
    return ladder, games_of(players[0])[0]


def test_a_game_waits_for_each_entrants_entropy(world):
    ada, bob = world.player("ada"), world.player("bob")
    _, game = joiners(world, ada, bob)
    assert "join_by" in ada.see(game)
    assert "join_by" not in world.spectator.see(game)
    assert refused(ada.post(f"{game}/join"), 422, "invalid")["field"] == "entropy"
    refused(world.player().post(f"{game}/join", {"entropy": "x"}), 409, "seat_taken")
    assert "join_by" not in ada.join(game, entropy="hen")
    refused(ada.delete(f"{game}/join"), 403, "forbidden")
    assert bob.join(game, entropy="fox")["status"] == "running"


def first_streamed(world, player, **query):
    with world.http.stream("GET", "/v1/me/stream", params=query, headers=player.headers()) as sse:
        return json.loads(next(line for line in sse.iter_lines() if line.startswith("data:"))[5:])


@pytest.mark.parametrize("route", ["batch", "stream"])
@pytest.mark.parametrize("meanwhile", ["the opponent joins", "she joins", "it is cancelled"])
def test_a_call_to_join_keeps_its_deadline_if_the_game_moves_on_while_it_is_sent(
    world, monkeypatch, route, meanwhile
):
    """Without `join_by`, a client would take it for a turn, and its bot would have no move."""
    ada, bob = world.player("ada"), world.player("bob")
    _, game = joiners(world, ada, bob)
    before, look_at = ada.see(game), TurnFeed.look_at

    def look_and_be_overtaken(feed, game_ids):
        monkeypatch.setattr(TurnFeed, "look_at", look_at)
        news = look_at(feed, game_ids)
        if meanwhile == "it is cancelled":
            world.service.lobby.writer.cancel_if_waiting(before["id"])
        else:
            (ada if meanwhile == "she joins" else bob).join(game, entropy="hen")
        return news

    monkeypatch.setattr(TurnFeed, "look_at", look_and_be_overtaken)
    if route == "batch":
        [call] = ok(ada.post("/v1/commands", {}))["turns"]
    else:
        call = first_streamed(world, ada, joins="true")
    assert ada.see(game)["seq"] > call["seq"] == before["seq"]
    assert call["join_by"] == before["join_by"]
    assert "join_by" not in ok(ada.get(f"{game}?at={before['seq']}"))


def test_only_a_stream_that_asks_is_told_to_join(world):
    ada = world.player("ada")
    _, game = joiners(world, ada, bots=["random"])
    running = ada.create(seats=[{}, {"bot": "random"}], first_seat=0)
    ada.join(running)
    for query, first in (({"joins": "true"}, game), ({}, running)):
        assert first.endswith(first_streamed(world, ada, **query)["id"])


def test_one_who_never_joins_loses_in_bounded_time_and_is_benched(world):
    ada, bob = world.player("ada"), world.player("bob")
    ladder, game = joiners(world, ada, bob, move_seconds=1)
    ada.join(game, entropy="hen")
    wait(world, 9)
    assert ada.see(game)["status"] == "waiting"
    wait(world, 2)
    [rated] = records(world, ladder, "rated")
    assert (rated["unplayed"], rated["hash"]) == (True, ada.see(game)["hash"])
    ada.join(games_of(ada)[0], entropy="hen")
    wait(world, 11)
    standings = rows(world, ladder)
    assert (standings["ada"]["wins"], standings["ada"]["forfeits"]) == (2, 0)
    assert (standings["bob"]["status"], standings["bob"]["forfeits"]) == ("benched", 2)
    assert world.service.rebuild.run().problems == []


def test_a_game_that_nobody_joins_does_not_count(world):
    ladder, _ = joiners(world, world.player(), world.player())
    wait(world, 61)
    [voided] = records(world, ladder, "voided")
    assert (voided["reason"], voided["left"], voided["unplayed"]) == ("abandoned", [0, 1], True)


def test_an_outage_costs_no_time_to_join(world):
    ada = world.player()
    _, game = joiners(world, ada, bots=["random"])
    world.go_down(300)
    wait(world, 59)
    assert ada.see(game)["status"] == "waiting"
    wait(world, 2)
    assert ada.see(game)["result"]["reason"] == "cancelled"


def test_entering_again_without_joins_is_seated(world):
    ada = world.player()
    ladder = host(world, bots=["random"], concurrency=1)
    ok(ada.post(f"{ladder}/entries", {"joins": True}))
    ok(ada.post(f"{ladder}/entries"))
    world.work()
    assert ada.see(games_of(ada)[0])["status"] == "running"


def test_a_discarded_game_gets_no_second_seed(world, monkeypatch):
    monkeypatch.setattr("service.operations.discard._TWO_HEARTBEATS_SECONDS", 0)
    ada = world.player()
    ladder, game = joiners(world, ada, bots=["random"])
    world.service.discard.run()
    world.work()
    assert [record["reason"] for record in records(world, ladder, "voided")] == ["discarded"]
    assert len(games_of(ada)) == 1
    refused(ada.get(game), 404, "not_found")
