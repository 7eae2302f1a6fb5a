"""Entering, leaving, benching, and what a ladder's creator may do."""

import csv
import io

import pytest

from domain.ladders.progress import PATIENCE_MS
from service.settings import Limits
from tests.ladders.hosting import HOUSE, TERMS, games_of, host, records, resign, rows
from tests.support.api import ok, refused


def forfeit(world, player):
    resign(player, games_of(player)[-1])
    world.work()


def test_two_forfeits_running_bench_a_bot_until_it_enters_again(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, concurrency=1)
    world.work()
    for loser in (ada, bob, ada):
        forfeit(world, loser)
    assert rows(world, ladder)[ada.name]["status"] == "entered"
    forfeit(world, ada)
    assert (rows(world, ladder)[ada.name]["status"], games_of(ada)) == ("benched", [])
    ok(ada.post(f"{ladder}/entries"))
    world.work()
    forfeit(world, ada)
    row = rows(world, ladder)[ada.name]
    assert (row["status"], row["games"], row["games_playing"]) == ("entered", 5, 1)


def test_games_from_before_entering_again_do_not_bench(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, concurrency=4, games=5)
    world.work()
    games = games_of(ada)
    for pair, status in ((games[:2], "benched"), (games[2:], "entered")):
        for game in pair:
            resign(ada, game)
        world.work()
        assert rows(world, ladder)[ada.name]["status"] == status
        ok(ada.post(f"{ladder}/entries"))


@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_bots_that_never_turn_up_are_both_benched(real_world, game):
    silent = real_world.player(), real_world.player()
    ladder = host(real_world, *silent, game=game, concurrency=1, move_seconds=1)
    for _ in range(20):
        real_world.work()
        real_world.pass_time(1.5)
    shown = real_world.spectator.see(ladder)
    assert [row["status"] for row in shown["standings"]] == ["benched", "benched"]
    assert (len(shown["uncounted"]), shown["playing"]) == (2, [])


def test_a_rating_survives_leaving_and_a_game_under_way_still_counts(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, concurrency=1)
    world.work()
    assert ok(ada.delete(f"{ladder}/entries"))["status"] == "left"
    forfeit(world, bob)
    away = rows(world, ladder)[ada.name]
    assert (away["status"], away["wins"], games_of(ada)) == ("left", 1, [])
    assert away["rating"] > 25
    ok(ada.post(f"{ladder}/entries"))
    assert rows(world, ladder)[ada.name] == {**away, "status": "entered"}


def test_house_bots_can_wait_for_a_player(real_world):
    ladder, ada = host(real_world, bots=HOUSE, wait_for_player=True), real_world.player()
    real_world.work()
    assert records(real_world, ladder, "paired") == []
    ok(ada.post(f"{ladder}/entries"))
    real_world.work(rounds=1)
    assert len(games_of(ada)) == 6
    paired = records(real_world, ladder, "paired")
    ok(ada.delete(f"{ladder}/entries"))
    real_world.work()
    assert records(real_world, ladder, "paired") == paired


def test_a_slow_entrant_holds_the_others_up_only_briefly(world):
    ada, bob, slow = world.player(), world.player(), world.player()
    ladder = host(world, slow, ada, bob, concurrency=2)
    world.work()
    [between_them] = set(games_of(ada)) & set(games_of(bob))
    resign(ada, between_them)
    world.work()
    [again] = set(games_of(ada)) & set(games_of(bob))
    resign(bob, again)
    world.work()
    assert len(ada.see(ladder)["playing"]) == 2
    world.pass_time(PATIENCE_MS / 1000 + 0.1)
    world.work()
    assert len(set(games_of(ada)) & set(games_of(bob))) == 1


def test_only_the_named_may_enter_however_their_names_were_spelled(world):
    ada, bob = world.player("Ada"), world.player()
    ladder = host(world, ada, allowed=["ADA", "ada"], bots=["random"])
    assert ada.see(ladder)["allowed"] == ["Ada"]
    refused(bob.post(f"{ladder}/entries"), 403, "forbidden")
    refused(world.spectator.post(f"{ladder}/entries"), 401, "unauthorized")


def test_only_the_creator_removes_an_entrant_and_that_is_for_good(world):
    ada, bob = world.player(), world.player("Bob")
    ladder = host(world, ada, bob, by=ada)
    refused(bob.delete(f"{ladder}/entries", name=ada.name), 403, "forbidden")
    refused(ada.delete(f"{ladder}/entries", name="nobody"), 404, "not_found")
    assert ok(ada.delete(f"{ladder}/entries", name="BOB"))["status"] == "removed"
    assert ok(bob.delete(f"{ladder}/entries"))["status"] == "removed"
    refused(bob.post(f"{ladder}/entries"), 403, "forbidden")
    world.work()
    assert games_of(bob) == []


def test_a_stopped_ladder_counts_its_games_under_way_and_starts_no_more(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, by=ada, concurrency=1)
    world.work()
    refused(bob.delete(ladder), 403, "forbidden")
    assert ok(ada.delete(ladder))["status"] == ok(ada.delete(ladder))["status"] == "stopped"
    forfeit(world, bob)
    shown = ada.see(ladder)
    assert (shown["status"], shown["games_played"], shown["playing"]) == ("stopped", 1, [])
    refused(world.player().post(f"{ladder}/entries"), 409, "not_running")


def test_a_player_has_only_so_many_running_ladders(world):
    node = world.node(limits=Limits(ladders=2))
    ada = node.player()
    first = host(node, by=ada)
    host(node, by=ada, bots=HOUSE, games=1)
    refused(ada.post("/v1/ladders", TERMS), 429, "rate_limited")
    ok(ada.delete(first))
    node.work()
    host(node, by=ada)
    host(node, by=ada)
    refused(ada.post("/v1/ladders", TERMS), 429, "rate_limited")


def test_a_repeated_create_or_entry_does_nothing_and_gets_the_first_answer(world):
    ada, terms = world.player(), {**TERMS, "bots": ["random"]}
    made = ok(ada.post("/v1/ladders", terms, key="k"), 201)
    entries = f"/v1/ladders/{made['id']}/entries"
    entry = ok(ada.post(entries, key="k"))
    ok(ada.delete(entries))
    elsewhere = ada.through(world.node().http)
    assert ok(elsewhere.post("/v1/ladders", terms, key="k"), 201) == made
    assert ok(elsewhere.post(entries, key="k")) == entry
    refused(elsewhere.post("/v1/ladders", TERMS, key="k"), 422, "key_reused")
    assert len(ada.see("/v1/ladders")["ladders"]) == 1
    assert rows(world, f"/v1/ladders/{made['id']}")[ada.name]["status"] == "left"


def test_terms_that_cannot_be_played_are_refused_by_field(real_world):
    ada = real_world.player("ada")
    for field, value in [
        ("players", 1),
        ("players", 6),
        ("games", 10_001),
        ("bots", ["random", "random"]),
        ("bots", ["oracle"]),
        ("allowed", ["ada", "ADA"]),
        ("allowed", ["ada", "nobody"]),
        ("move_seconds", None),
        ("name", "\x1b[2J"),
    ]:
        problem = refused(ada.post("/v1/ladders", {**TERMS, field: value}), 422, "invalid")
        assert problem["field"].startswith(field)
    assert ada.see("/v1/ladders")["ladders"] == []


def test_a_ladders_log_pages_like_a_games(real_world):
    ada = real_world.player()
    events = host(real_world, ada) + "/events"
    assert ada.see(events, limit=1)["next"] == 1
    assert [(e["seq"], e["type"]) for e in ada.see(events, after=1)["events"]] == [(2, "entered")]
    assert ada.see(events, after=2) == {"events": [], "next": None}
    refused(ada.get(events, after=3), 422, "invalid")
    refused(ada.get("/v1/ladders/henhouse"), 404, "not_found")


def test_names_stay_text_in_the_csv(real_world):
    formulas = ["=1+1", " @SUM(A1)", "-2", "+x", "\uff1dcmd"]
    others = ['a,"b";c', "Zoë 🐔"]
    ladder = host(real_world, *map(real_world.player, formulas + others))
    response = real_world.spectator.get(f"{ladder}/standings.csv")
    table = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert ",".join(table[0]).startswith("rank,name,kind,status,rating,uncertainty,games,wins,")
    assert {row["name"] for row in table} == {*(f"'{name}" for name in formulas), *others}
    assert [row["rank"] for row in table] == [""] * 7  # nobody has had a game


@pytest.mark.parametrize("name", ["a;=1+1", "a;@b"])
def test_no_cell_is_a_formula_where_semicolons_separate_them(real_world, name):
    ladder = host(real_world, real_world.player(name))
    text = real_world.spectator.get(f"{ladder}/standings.csv").text
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=";") for cell in row]
    assert not any(cell.startswith(("=", "@")) for cell in cells)
