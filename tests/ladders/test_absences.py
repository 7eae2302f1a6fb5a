"""With scoring 2, an absence neither helps the absent nor reorders those who came."""

from random import Random

import pytest

from domain.ladders.results import GameResult, SeatResult, with_missed
from domain.ladders.round_robin import RoundRobin
from roost.evidence.standings.ranking import standings
from roost.evidence.standings.tally import Tally
from tests.ladders.hosting import HOUSE, games_of, host, play_out, records, rows, sheet, wait
from tests.ladders.test_pairing import Season
from tests.support.api import ok


def result(names, ranks, missed=()):
    seats = list(map(SeatResult, names, ranks))
    return GameResult("game", with_missed(seats, [n for n, it in enumerate(names) if it in missed]))


def elos(results, **how):
    return {row["name"]: row["elo"] for row in standings(Tally(results), **how).rows}


def lose(world, loser, other, game):
    """Have both move, so that neither has missed the game, and then have one resign."""
    for _ in range(2):
        for player in (loser, other):
            if legal := player.see(game)["legal"]:
                ok(player.send(game, legal[-1]))
    ok(loser.send(game, {"type": "resign"}))
    world.work()


@pytest.mark.parametrize(("scoring", "gap"), [(1, 100), (2, 0)])
def test_two_who_split_their_games_are_level_when_a_third_wins_one_and_leaves(world, scoring, gap):
    players = {name: world.player(name) for name in ("ada", "bob", "cy")}
    terms = {"schedule": "round_robin", "allowed": [*players], "games": 6, "concurrency": 1}
    ladder = host(world, *players.values(), scoring=scoring, **terms)
    world.work()
    losers = iter(["ada", "bob"])
    while playing := world.spectator.see(ladder)["playing"]:
        game = f"/v1/games/{playing[0]}"
        names = [seat["name"] for seat in world.spectator.see(game)["seats"]]
        if "cy" in names:
            ok(players["cy"].delete(f"{ladder}/entries"))
        loser = min(names) if "cy" in names else next(losers)
        lose(world, players[loser], players[next(it for it in names if it != loser)], game)
        wait(world, 61)
    found = rows(world, ladder)
    assert world.spectator.see(ladder)["status"] == "finished"
    assert abs(found["ada"]["elo"] - found["bob"]["elo"]) == pytest.approx(gap, abs=15 * bool(gap))
    ranks = [row["rank"] for row in sheet(world.spectator.get(f"{ladder}/standings.csv"))]
    assert (ranks, found["cy"]["rank"]) == (["1", "2" if gap else "1", "3"], 3)
    assert found["cy"]["missed"] == (3 if scoring == 2 else 0)


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_in_a_round_robin_the_others_differ_as_if_the_leaver_had_never_entered(seats, seed):
    random, schedule = Random(seed), RoundRobin("abcdx", seats)
    games = 3 * schedule.cycle_games
    tables = [
        (schedule.seating(n), random.sample(range(1, seats + 1), seats)) for n in range(games)
    ]
    own = [n for n, (names, _) in enumerate(tables) if "x" in names]
    leaves_at = random.choice(own)

    def last(names, ranks):
        return [seats + 1 if name == "x" else rank for name, rank in zip(names, ranks, strict=True)]

    early = [result(*table) for table in tables[:leaves_at]]
    left = elos(early + [result(it[0], last(*it), "x") for it in tables[leaves_at:]])
    stayed = elos(early + [result(*table) for table in tables[leaves_at:]])
    others = [[it for it in result(*table).seats if it.name != "x"] for table in tables]
    never = elos([GameResult("game", tuple(seats)) for seats in others if len(seats) > 1])
    for name in "bcd":
        assert left[name] - left["a"] == pytest.approx(never[name] - never["a"], abs=2)
    assert left["x"] <= stayed["x"] + 5


def test_on_an_open_ladder_one_lucky_game_does_not_put_a_leaver_first():
    results = [result("ab", (1, 2)), result("ab", (2, 1))] * 5 + [result("ax", (2, 1))]
    assert elos(results, gone=set())["x"] > 100
    results += [result("ay", (2, 1)), result("az", (2, 1))]
    found = elos(results, gone={*"xyz"})
    assert found["a"] == found["b"] > found["x"]


def test_leaving_an_open_ladder_that_is_over_changes_nothing(world):
    ada = world.player()
    ladder = host(world, bots=HOUSE, games=4, scoring=2, games_per_hour=60, concurrency=1)
    for _ in range(3):
        wait(world, 60)
    ok(ada.post(f"{ladder}/entries"))
    wait(world, 60)
    play_out(world, games_of(ada)[0], ada)
    before = [(row["name"], row["elo"]) for row in rows(world, ladder).values()]
    ok(ada.delete(f"{ladder}/entries"))
    assert [(row["name"], row["elo"]) for row in rows(world, ladder).values()] == before


def test_on_an_open_ladder_a_missed_game_changes_only_the_absent_ones_strength():
    results = [result("ab", (1, 2)), result("bx", (1, 2)), result("ax", (2, 1))] * 10
    before = elos(results, gone=set())
    after = elos([*results, *[result("ax", (1, 2), "x")] * 5], gone=set())
    assert after["a"] - after["b"] == pytest.approx(before["a"] - before["b"], abs=1)
    assert after["x"] < before["x"] - 30


@pytest.mark.parametrize(("scoring", "draws"), [(1, 2), (2, 0)])
def test_a_dead_bot_at_three_seats_gives_the_others_no_draws(world, scoring, draws):
    ada, bob, dead = world.player("ada"), world.player("bob"), world.player("dead")
    ladder = host(world, ada, bob, players=3, games=1, scoring=scoring)
    ok(dead.post(f"{ladder}/entries", {"joins": True}))
    world.work()
    wait(world, 61)
    assert records(world, ladder, "rated")[0]["unplayed"]
    results = [row["result"] for row in sheet(world.spectator.get(f"{ladder}/games.csv"))]
    assert (results.count("draw"), rows(world, ladder)["ada"]["games"]) == (draws, draws // 2)
    assert [row["rank"] for row in rows(world, ladder).values()] == [1, 1, 3]


@pytest.mark.parametrize("seats", [2, 3])
def test_an_idle_entrant_leaves_places_for_a_latecomer(world, seats):
    early = [world.player() for _ in range(seats)]
    ladder, late = host(world, *early, players=seats), world.player()
    world.work()
    assert len(games_of(early[0])) == 6
    ok(late.post(f"{ladder}/entries"))
    world.work()
    assert games_of(late)
    assert max(len(games_of(player)) for player in early) <= 8


def test_a_latecomer_goes_on_getting_games_while_an_idle_entrant_holds_the_rest():
    season = Season("ax", games=60)
    season.pair()
    season.add(type="entered", name="b")
    for _ in range(30):
        season.pair(impatient=True)
        season.end(next(key for key, it in season.ladder.playing.items() if "x" not in it.seats))
    assert season.meetings()["a", "b"] >= 30


def test_two_who_alone_may_enter_use_all_their_places(world):
    ada, bob = world.player("ada"), world.player("bob")
    host(world, ada, bob, allowed=["ada", "bob"])
    world.work()
    assert len(games_of(ada)) == 8
