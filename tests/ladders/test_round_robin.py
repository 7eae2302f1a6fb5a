"""Round robins: a fixed roster, a balanced schedule, and forfeits for the absent."""

import csv
import io
from collections import Counter
from itertools import combinations, count, permutations
from random import Random

import pytest

from domain.ladders.progress import next_records
from domain.ladders.state import Ladder
from tests.ladders.hosting import (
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

NOW = "2027-03-01T09:00:00.000Z"


def final(world, roster, *entrants, **terms):
    allowed = [player.name for player in roster]
    return host(world, *entrants, schedule="round_robin", allowed=allowed, **terms)


def settle(world, ladder, *players):
    """End every game that can be played. The players resign, the last-named first."""
    world.work()
    while world.spectator.see(ladder)["playing"]:
        for player in reversed(players):
            for game in games_of(player):
                resign(player, game)
                world.work()
                player.post(f"{ladder}/entries")  # so that resigning does not keep it benched
        world.work()


@pytest.mark.parametrize(("size", "seats"), [(3, 2), (6, 2), (7, 3), (9, 4)])
def test_pairs_and_seats_are_balanced_whatever_order_games_end_in(size, seats):
    names, random, ids = [f"p{n}" for n in range(size)], Random(size), map(str, count())
    opened = {**TERMS, "type": "opened", "id": "", "players": seats, "games": 100, "bots": []}
    opened |= {"move_seconds": 1, "concurrency": 2, "wait_for_player": False, "creator": ""}
    ladder = Ladder({**opened, "allowed": names, "schedule": "round_robin"}, NOW)
    for name in names:
        ladder.apply({"type": "entered", "name": name}, NOW)
    while ladder.status == "running":
        for record in next_records(ladder, NOW, random, ids.__next__, 32):
            ladder.apply(record, NOW)
        assert (
            max(Counter(n for g in ladder.playing.values() for n in g.seats).values(), default=0)
            <= 2
        )
        if ladder.playing:
            ending = {"game": random.choice(sorted(ladder.playing)), "left": []}
            if random.random() < 0.1:
                ladder.apply({"type": "voided", "reason": "abandoned", **ending}, NOW)
            else:
                ladder.apply({"type": "rated", "ranks": [1] * seats, **ending}, NOW)
    tables = [game.rows for game in ladder.endings if game.is_counted]
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    seated = Counter(place for table in tables for place in enumerate(table))
    assert len(tables) == ladder.terms["games"] >= 100
    assert (len(met), len(set(met.values()))) == (size * (size - 1) // 2, 1)
    assert (len(seated), len(set(seated.values()))) == (size * seats, 1)


def test_a_final_for_three_waits_for_the_third(world):
    roster = ada, bob, cy = [world.player() for _ in range(3)]
    ladder = final(world, roster, ada, bob, games=5)
    wait(world, 3600)
    shown = ada.see(ladder)
    assert (shown["status"], shown["phase"], shown["playing"]) == ("running", "waiting", [])
    ok(cy.post(f"{ladder}/entries"))
    settle(world, ladder, *roster)
    shown = ada.see(ladder)
    assert (shown["status"], shown["games"], shown["games_played"]) == ("finished", 6, 6)
    tables = sorted(tuple(record["seats"]) for record in records(world, ladder, "paired"))
    assert tables == sorted(permutations([player.name for player in roster], 2))


def test_the_absent_hold_nobody_up_and_forfeit_after_the_grace_period(world):
    roster = ada, bob, cy, di = [world.player() for _ in range(4)]
    ladder = final(world, roster, ada, bob, games=12, starts_at=in_seconds(world, 10))
    wait(world, 10.1)
    settle(world, ladder, ada, bob)
    wait(world, 59)
    assert ada.see(ladder)["games_played"] == 2
    wait(world, 1.1)
    shown, table = ada.see(ladder), rows(world, ladder)
    assert (shown["status"], shown["games_played"]) == ("finished", 10)
    assert [game["reason"] for game in shown["uncounted"]] == ["absent"] * 2
    assert [table[player.name]["wins"] for player in roster] == [6, 4, 0, 0]
    assert (table[cy.name]["status"], table[di.name]["forfeits"]) == ("left", 6)
    assert len(ada.see("/v1/games", ladder=shown["id"])["games"]) == 2


def test_one_who_comes_within_the_grace_period_forfeits_nothing(real_world):
    roster = ada, bob = real_world.player(), real_world.player()
    ladder = final(real_world, roster, ada, games=2, starts_at=in_seconds(real_world, 0))
    real_world.work()
    ok(ada.post(f"{ladder}/entries"))
    wait(real_world, 50)
    ok(bob.post(f"{ladder}/entries"))
    wait(real_world, 20)
    assert (len(games_of(bob)), records(real_world, ladder, "forfeited")) == (2, [])


def test_a_pause_does_not_use_up_the_grace_period(real_world):
    roster = ada, _ = real_world.player(), real_world.player()
    ladder = final(real_world, roster, ada, by=ada, games=2, starts_at=in_seconds(real_world, 0))
    real_world.work()
    ok(edit(ada, ladder, paused=True))
    wait(real_world, 600)
    ok(edit(ada, ladder, paused=False))
    wait(real_world, 59)
    assert ada.see(ladder)["games_played"] == 0
    wait(real_world, 2)
    assert ada.see(ladder)["games_played"] == 2


def test_at_a_larger_table_the_others_play_on_and_the_absent_ranks_last(real_world):
    world = real_world
    roster = ada, bob, cy = [world.player() for _ in range(3)]
    terms = {"players": 3, "games": 3, "grace_seconds": 0, "starts_at": in_seconds(world, 0)}
    ladder = final(world, roster, ada, bob, **terms)
    settle(world, ladder, ada, bob)
    text = ada.get(f"{ladder}/games.csv").content.decode("utf-8-sig")
    ranks = Counter((row["name"], row["rank"]) for row in csv.DictReader(io.StringIO(text)))
    assert ranks == {(ada.name, "1"): 3, (bob.name, "2"): 3, (cy.name, "3"): 3}
    assert world.service.rebuild.run().problems == []


def test_a_roster_may_name_those_who_register_later_behind_an_entry_code(real_world):
    world, teacher = real_world, real_world.player()
    terms = {"schedule": "round_robin", "allowed": ["ada", "bob"], "games": 2}
    refused(teacher.post("/v1/ladders", {**TERMS, **terms}), 422, "invalid")
    ladder = host(world, by=teacher, entry_code="hens", **terms)
    ok(world.player("Ada").post(f"{ladder}/entries", {"code": "hens"}))
    ok(edit(teacher, ladder, starts_at=in_seconds(world, 0)))
    world.work()
    refused(world.player("eve").post(f"{ladder}/entries", {"code": "hens"}), 403, "forbidden")
    bob = world.player("BOB")
    ok(edit(teacher, ladder, entry_code="more hens"))
    ok(bob.post(f"{ladder}/entries", {"code": "more hens"}))
    world.work()
    assert teacher.see(ladder)["allowed"] == sorted(rows(world, ladder)) == ["Ada", "BOB"]
    assert len(games_of(bob)) == 2


def test_one_who_has_forfeited_may_still_enter_under_another_spelling(real_world):
    world = real_world
    ada, bob = world.player(), world.player()
    terms = {"players": 3, "games": 3, "concurrency": 1, "starts_at": in_seconds(world, 1)}
    roster = [ada.name, bob.name, "cy"]
    ladder = host(world, schedule="round_robin", allowed=roster, entry_code="hens", **terms)
    for player in (ada, bob):
        ok(player.post(f"{ladder}/entries", {"code": "hens"}))
    wait(world, 2)
    wait(world, 61)
    resign(ada, *games_of(ada))
    world.work()
    assert rows(world, ladder)["cy"]["forfeits"] == 1

    cy = world.player("Cy")
    refused(cy.post(f"{ladder}/entries", {"code": "hens", "version": "v2"}), 403, "forbidden")
    ok(cy.post(f"{ladder}/entries", {"code": "hens"}))
    resign(bob, *games_of(bob))
    world.work()
    [last] = games_of(cy)
    resign(ada, last)
    resign(bob, last)
    world.work()
    shown = rows(world, ladder)
    assert shown.keys() == {ada.name, bob.name, "Cy"}
    assert [shown["Cy"][count] for count in ("games", "forfeits", "wins")] == [3, 2, 1]
    assert ada.see(ladder)["status"] == "finished"


def test_with_no_roster_it_is_for_those_who_entered_by_the_start(real_world):
    world = real_world
    ada, bob, late = world.player(), world.player(), world.player()
    ladder = host(world, ada, bob, schedule="round_robin", starts_at=in_seconds(world, 5), games=2)
    wait(world, 4)
    assert games_of(ada) == []
    wait(world, 2)
    assert len(games_of(ada)) == 2
    refused(late.post(f"{ladder}/entries"), 403, "forbidden")


def test_once_started_its_roster_is_fixed_and_a_removed_entrant_forfeits_at_once(real_world):
    world = real_world
    roster = ada, bob = world.player(), world.player()
    ladder = final(world, roster, ada, bob, by=ada, games=4, concurrency=1)
    world.work()
    for field, value in [("allowed", [ada.name, world.player().name]), ("games", 8)]:
        assert refused(edit(ada, ladder, **{field: value}), 422, "invalid")["field"] == field
    refused(bob.post(f"{ladder}/entries", {"version": "v2"}), 403, "forbidden")
    ok(ada.delete(f"{ladder}/entries", name=bob.name))
    world.work()
    assert len(records(world, ladder, "forfeited")) == 3
