"""A ladder that runs for a term: its times, its pace, its budget, and changes to its terms."""

import pytest

from service.settings import Limits
from tests.ladders.hosting import (
    HOUSE,
    TERMS,
    edit,
    games_of,
    host,
    in_seconds,
    records,
    resign,
    rows,
    wait,
)
from tests.support.api import ok, refused


def test_games_start_only_between_the_start_and_the_end(world):
    ada, bob = world.player(), world.player()
    times = {"starts_at": in_seconds(world, 100), "ends_at": in_seconds(world, 130)}
    ladder = host(world, ada, bob, concurrency=1, unlimited=True, **times)
    wait(world, 99)
    assert (ada.see(ladder)["phase"], games_of(ada)) == ("waiting", [])
    wait(world, 2)
    [game] = games_of(ada)
    wait(world, 30)
    assert ada.see(ladder)["status"] == "running"
    resign(ada, game)
    world.work()
    shown = ada.see(ladder)
    assert (shown["status"], shown["phase"], shown["games_played"]) == ("finished", "over", 1)
    assert (games_of(ada), world.scheduled("ladders")) == ([], [])


def test_the_pace_holds_and_lost_time_is_not_made_up(real_world):
    world, ada = real_world, real_world.player()
    ladder = host(world, by=ada, bots=HOUSE, unlimited=True, games_per_hour=60)
    played = []
    for seconds in (0, 59, 1.5, 59.6, 600):
        wait(world, seconds)
        played.append(ada.see(ladder)["games_played"])
    assert played == [1, 1, 2, 3, 4]
    ok(edit(ada, ladder, games_per_hour=3600))
    wait(world, 1.1)
    assert ada.see(ladder)["games_played"] == 5


def test_a_paused_ladder_counts_its_games_under_way_and_goes_on_when_resumed(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, by=ada, concurrency=1)
    world.work()
    shown = ok(edit(ada, ladder, paused=True))
    assert (shown["status"], shown["phase"]) == ("running", "paused")
    resign(bob, games_of(bob)[0])
    wait(world, 10)
    assert (ada.see(ladder)["games_played"], games_of(bob)) == (1, [])
    ok(edit(ada, ladder, paused=False))
    world.work()
    assert len(games_of(bob)) == 1


def test_a_stopped_ladder_stays_stopped_when_its_last_game_ends(real_world):
    ada, bob = real_world.player(), real_world.player()
    ladder = host(real_world, ada, bob, by=ada, games=1)
    real_world.work()
    ok(ada.delete(ladder))
    resign(bob, games_of(bob)[0])
    real_world.work()
    [listed] = ada.see("/v1/ladders")["ladders"]
    assert (listed["status"], listed["games_played"]) == ("stopped", 1)
    refused(edit(ada, ladder, games=5), 409, "not_running")


def test_each_change_is_one_record_and_only_the_creator_makes_it(real_world):
    ada = real_world.player()
    ladder = host(real_world, by=ada)
    refused(edit(real_world.player(), ladder, name="Mine"), 403, "forbidden")
    for _ in range(2):
        ok(edit(ada, ladder, name="Coop", games=1000, ends_at="2999-01-01 01:00+01:00"))
    [changed] = records(real_world, ladder, "changed")
    assert changed["terms"] == {"name": "Coop", "ends_at": "2999-01-01T00:00:00.000Z"}
    assert ada.see("/v1/ladders")["ladders"][0]["name"] == "Coop"
    allowed = real_world.http.options(ladder).headers["Access-Control-Allow-Methods"]
    assert "PATCH" in allowed


def test_the_roster_changes_and_one_who_was_dropped_can_be_put_back(real_world):
    world = real_world
    ada, bob, cy = world.player(), world.player(), world.player()
    ladder = host(world, ada, bob, by=ada, allowed=[ada.name, bob.name], paused=True)
    ok(edit(ada, ladder, allowed=[ada.name, cy.name], bots=["random"]))
    refused(bob.post(f"{ladder}/entries"), 403, "forbidden")
    ok(cy.post(f"{ladder}/entries"))
    ok(edit(ada, ladder, allowed=[ada.name, bob.name], bots=["heuristic"]))
    ok(bob.post(f"{ladder}/entries"))
    gone = {name for name, row in rows(world, ladder).items() if row["status"] != "entered"}
    assert gone == {cy.name, "random"}
    ok(ada.delete(f"{ladder}/entries", name="heuristic"))
    ok(edit(ada, ladder, bots=HOUSE))
    assert [rows(world, ladder)[bot]["status"] for bot in HOUSE] == ["entered", "removed"]


def test_a_change_that_would_be_unfair_or_senseless_is_refused_by_field(real_world):
    ada, bob = real_world.player(), real_world.player()
    ladder = host(real_world, ada, bob, by=ada, concurrency=2)
    real_world.work()
    for field, value in [
        ("move_seconds", 5),
        ("games", 1),
        ("starts_at", in_seconds(real_world, 60)),
        ("ends_at", in_seconds(real_world, -60)),
        ("ends_at", "2999-01-01T00:00"),
        ("ends_at", "9999-12-31T23:59:59-12:00"),
        ("ends_at", "Friday"),
        ("allowed", [ada.name]),
        ("allowed", [ada.name, "Random"]),
        ("entry_code", "    "),
        ("players", 3),
        ("private", True),
    ]:
        assert refused(edit(ada, ladder, **{field: value}), 422, "invalid")["field"] == field
    assert records(real_world, ladder, "changed") == []


def test_lowering_the_games_to_those_played_finishes_it(real_world):
    ada = real_world.player()
    ladder = host(real_world, by=ada, bots=HOUSE, unlimited=True, games_per_hour=1)
    real_world.work()
    assert ok(edit(ada, ladder, games=1))["unlimited"] is False
    real_world.work()
    assert ada.see(ladder)["status"] == "finished"


def test_an_entry_code_is_asked_for_once_and_is_never_served(world):
    ada, bob, cy = world.player(), world.player(), world.player()
    ladder = host(world, by=ada, entry_code="Red Hens")
    entries = f"{ladder}/entries"
    for body in (None, {"code": "foxes"}):
        assert refused(bob.post(entries, body), 403, "forbidden")["field"] == "code"
    ok(bob.post(entries, {"code": " red hens"}))
    ok(edit(ada, ladder, entry_code="Blue Hens"))
    refused(cy.post(entries, {"code": "Red Hens"}), 403, "forbidden")
    ok(bob.delete(entries))
    ok(bob.post(entries))
    world.service.rebuild.run()
    ok(cy.through(world.node().http).post(entries, {"code": "Blue Hens"}))
    for path in (ladder, f"{ladder}/events", "/v1/ladders"):
        assert "hens" not in ada.get(path).text.lower()
    assert records(world, ladder, "changed")[0]["terms"] == {"needs_code": True}


def test_guessing_an_entry_code_is_limited(real_world):
    node = real_world.node(limits=Limits(ladder_changes=2))
    entries, eve = host(node, entry_code="hens") + "/entries", node.player()
    answers = [eve.post(entries, {"code": code}).status_code for code in ("a", "b", "hens")]
    assert answers == [403, 403, 429]


def test_a_private_ladder_and_its_games_are_found_only_by_its_id(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, bob, by=ada, bots=["random"], private=True, games=1)
    world.work()
    [game], anyone = games_of(bob), world.spectator
    resign(bob, game)
    world.work()
    for _ in ("as written", "rebuilt"):
        assert anyone.see("/v1/ladders")["ladders"] == bob.see("/v1/me/ladders")["ladders"] == []
        assert anyone.see("/v1/games")["games"] == []
        assert anyone.see("/v1/games", player=bob.name)["games"] == []
        assert [each["id"] for each in ada.see("/v1/me/ladders")["ladders"]] == [ladder[-24:]]
        [listed] = anyone.see("/v1/games", ladder=ladder[-24:])["games"]
        assert anyone.see(f"{game}/replay")["id"] == listed["id"]
        assert world.service.rebuild.run().problems == []


def test_creating_and_stopping_large_ladders_spends_no_house_bot_games(real_world):
    node = real_world.node(limits=Limits(all_bot_games=1))
    ada = node.player()
    for _ in range(3):
        ok(ada.delete(host(node, by=ada, bots=HOUSE, games=10_000)))
    node.player().create(seats=[{}, {"bot": "random"}])
    refused(ada.post("/v1/ladders", {**TERMS, "bots": HOUSE}), 429, "rate_limited")


@pytest.mark.parametrize("limit", ["bot_games", "address_bot_games", "all_bot_games"])
def test_house_bots_rest_when_the_days_games_are_used_and_players_go_on(real_world, limit):
    # The worker has no limits of its own, as with `roost worker`.
    worker, node = real_world, real_world.node(limits=Limits(**{limit: 2}))
    ladder = host(node, bots=HOUSE, unlimited=True)
    worker.work()
    shown = node.spectator.see(ladder)
    assert (shown["games_played"], shown["bots_rest_until"][10:]) == (2, "T00:00:00.000Z")
    wait(worker, 24 * 3600)
    assert node.spectator.see(ladder)["games_played"] == 4
    ada, bob = node.player(), node.player()
    for player in (ada, bob):
        ok(player.post(f"{ladder}/entries"))
    worker.work()
    assert len(games_of(ada)) == 6
    assert games_of(ada) == games_of(bob)
