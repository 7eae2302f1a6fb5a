"""Each game counts exactly once, or shows why not."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from openskill.models import PlackettLuce

from service.games.writer import GameWriter
from service.storage.redis import journal, keys
from service.storage.redis.connection import scan
from service.storage.tasks import LEASE_MS
from tests.ladders.hosting import HOUSE, games_of, host, play_out, records, resign, rows
from tests.support.api import ok, play_on


def all_games(world, ladder):
    return world.spectator.see("/v1/games", ladder=ladder[-24:], limit=200)["games"]


def uphold(world, player, game):
    dispute = ok(player.post(f"{game}/disputes", {"reason": "I was robbed."}), 201)
    world.service.disputes.close(dispute["id"], "upheld", "So you were.")
    world.work()


def test_a_ladder_stops_at_exactly_its_games_and_starts_no_others(world):
    ladder = host(world, bots=HOUSE, games=5, concurrency=3)
    world.work()
    shown, games = world.spectator.see(ladder), all_games(world, ladder)
    assert (shown["status"], shown["games_played"], shown["playing"]) == ("finished", 5, [])
    assert [game["status"] for game in games] == ["finished"] * 5
    assert [row["games"] for row in shown["standings"]] == [5, 5]
    assert sum(row["wins"] for row in shown["standings"]) == 5
    assert world.spectator.see("/v1/ladders")["ladders"][0]["games_played"] == 5
    assert world.scheduled("ladders") == []


def test_anyone_can_work_out_the_standings_from_the_games_and_their_order(real_world):
    ladder = host(real_world, bots=HOUSE, games=6, game="cluk-cluk")
    real_world.work()
    games, model = {g["id"]: g for g in all_games(real_world, ladder)}, PlackettLuce(tau=0.01)
    skill, wins = {name: model.rating() for name in HOUSE}, dict.fromkeys(HOUSE, 0)
    for record in records(real_world, ladder, "rated"):
        game = games.pop(record["game"])
        names, result = [seat["name"] for seat in game["seats"]], game["result"]
        rated = model.rate([[skill[name]] for name in names], ranks=result["ranks"])
        skill = {name: team[0] for name, team in zip(names, rated, strict=True)}
        for seat in result["winners"]:
            wins[names[seat]] += 1 / len(result["winners"])
    assert games == {}
    for name, row in rows(real_world, ladder).items():
        worked_out = round(skill[name].mu, 3), round(skill[name].sigma, 3), wins[name]
        assert (row["rating"], row["uncertainty"], row["wins"]) == worked_out


def test_jobs_that_run_again_change_nothing(world):
    ladder = host(world, bots=HOUSE, games=2)
    world.work()
    before = world.spectator.events(ladder)
    items = [f"game:{game['id']}" for game in all_games(world, ladder)]
    world.node().tasks.run("ladders", [*items, f"ladder:{ladder[-24:]}"] * 2)
    assert world.spectator.events(ladder) == before


def test_racing_workers_count_games_that_end_together_once_each(real_world):
    ada, bob = real_world.player(), real_world.player()
    ladder = host(real_world, ada, bob, games=20, concurrency=32)
    workers = [real_world.node().tasks for _ in range(4)]

    def race(items):
        with ThreadPoolExecutor(len(workers)) as pool:
            list(pool.map(lambda worker: worker.run("ladders", items), workers))

    race([f"ladder:{ladder[-24:]}"])
    games = games_of(ada)
    assert len(games) == 20
    for game in games:
        resign(ada, game)
    race([f"game:{game[-24:]}" for game in games])
    rated = [record["game"] for record in records(real_world, ladder, "rated")]
    assert sorted(rated) == sorted(game[-24:] for game in games)
    assert rows(real_world, ladder)[bob.name]["wins"] == 20
    assert len(records(real_world, ladder, "withdrew")) == 1


def test_a_worker_that_loses_the_race_to_pair_creates_no_game(world, monkeypatch):
    ladder, append = host(world, bots=HOUSE, games=2), journal.append

    def overtaken(*args):
        monkeypatch.undo()
        world.node().service.ladder_scheduler.start_games(ladder[-24:])
        return append(*args)

    monkeypatch.setattr(journal, "append", overtaken)
    world.service.ladder_scheduler.start_games(ladder[-24:])
    created = {game["id"] for game in all_games(world, ladder)}
    assert len(created) == 2
    assert set(world.spectator.see(ladder)["playing"]) == created


def test_tables_that_a_dead_worker_paired_are_created_by_the_next(world, monkeypatch):
    def die(*args, **origin):
        raise SystemExit

    ladder = host(world, bots=HOUSE, games=2)
    monkeypatch.setattr(GameWriter, "create", die)
    with pytest.raises(SystemExit):
        world.work()
    monkeypatch.undo()
    world.pass_time(LEASE_MS / 1000 + 1)
    world.node().work()
    assert world.spectator.see(ladder)["games_played"] == len(all_games(world, ladder)) == 2


def test_an_abandoned_game_is_shown_and_another_takes_its_place(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, games=1, move_seconds=1)
    world.work()
    [game] = games_of(ada)
    while not ada.see(game)["result"]:
        world.pass_time(1.5)
        world.work()
    shown = ada.see(ladder)
    assert shown["uncounted"] == [{"game": game[-24:], "reason": "abandoned"}]
    assert (shown["games_played"], len(shown["playing"])) == (0, 1)


def test_an_upheld_dispute_takes_a_rated_game_out_of_the_ratings(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, games=3)
    world.work()
    first, second, _ = games_of(ada)
    resign(ada, first)
    world.work()
    resign(bob, second)
    world.work()
    assert rows(world, ladder)[ada.name]["games"] == 2
    uphold(world, ada, first)
    uphold(world, bob, first)
    shown = ada.see(ladder)
    assert shown["uncounted"] == [{"game": first[-24:], "reason": "dispute_upheld"}]
    assert (shown["games_played"], len(shown["playing"])) == (1, 2)
    best, model = shown["standings"][0], PlackettLuce(tau=0.01)
    [winner], _ = model.rate([[model.rating()], [model.rating()]])
    assert (best["name"], best["games"], best["rating"]) == (ada.name, 1, round(winner.mu, 3))


def test_a_game_voided_while_it_runs_is_not_counted_when_it_ends(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, games=1)
    world.work()
    [game] = games_of(ada)
    uphold(world, ada, game)
    resign(ada, game)
    world.work()
    shown = ada.see(ladder)
    assert (shown["games_played"], len(shown["uncounted"]), len(shown["playing"])) == (0, 1, 1)


def test_no_other_game_is_rated_not_even_a_rematch(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, games=2, concurrency=1)
    world.work()
    [game] = games_of(ada)
    resign(ada, game)
    world.work()
    before = ada.see(ladder)
    rematch = "/v1/games/" + ok(ada.post(f"{game}/rematch"), 201)["id"]
    ada.join(rematch)
    bob.join(rematch)
    resign(bob, rematch)
    uphold(world, ada, rematch)
    assert ada.see(ladder) == before


def test_a_rebuild_gives_the_same_table_and_counts_a_game_that_was_still_due(world):
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, games=4)
    world.work()
    games = games_of(ada)
    for loser, game in zip((ada, bob), games, strict=False):
        resign(loser, game)
        world.work()
    uphold(world, ada, games[0])
    before = ada.see(ladder), ada.see("/v1/ladders")
    resign(ada, games[2])
    for kind in ("index", "due", "summary"):
        for key in scan(world.db, keys.everywhere(kind)):
            world.db.call("DEL", key)
    fresh = world.node()
    assert fresh.service.rebuild.run().problems == []
    assert (fresh.spectator.see(ladder), fresh.spectator.see("/v1/ladders")) == before
    fresh.work()
    assert ada.see(ladder)["games_played"] == 2


def test_a_ladder_game_is_ordered_undelayed_public_and_sound(real_world):
    ada, spectator = real_world.player(), real_world.spectator
    ladder = host(real_world, ada, game="cluk-cluk", players=3, bots=HOUSE, games=1, move_seconds=7)
    real_world.work()
    [game] = games_of(ada)
    watched = spectator.see(game)
    assert (watched["status"], watched["ladder"]) == ("running", ladder[-24:])
    fair = {"scramble": "ordered", "bot_delay_ms": 0, "move_seconds": 7, "private": False}
    assert watched["options"] == fair
    assert watched["view"]["hand"] is None
    play_out(real_world, game, ada)
    assert ok(spectator.post("/v1/replays/verify", spectator.see(f"{game}/replay")))["valid"]
    assert spectator.see(ladder)["status"] == "finished"


def test_a_ladder_puts_no_work_in_the_way_of_other_tables(real_world):
    host(real_world, bots=["search", "random"], concurrency=32)
    real_world.work(["ladders"], rounds=1)
    assert len(real_world.scheduled("search")) == 32
    assert real_world.scheduled("bots") == []
    game, (ada,) = real_world.seated(players=1, bots=["search"], first_seat=1, bot_delay_ms=0)
    seq = ada.see(game)["seq"]
    real_world.work(["search"], rounds=1)
    assert ada.see(game)["seq"] > seq
    game, players = real_world.seated(players=1, bots=["heuristic"], bot_delay_ms=0)
    assert play_on(game, players, between=lambda: real_world.work(["bots"]))["result"]


def test_a_long_ladder_takes_turns_with_a_newer_one(real_world):
    long = host(real_world, bots=HOUSE, games=10_000, concurrency=2)
    real_world.work(rounds=2)
    short = host(real_world, bots=HOUSE, games=2)
    for _ in range(100):
        real_world.work(rounds=1)
        if real_world.spectator.see(short)["status"] == "finished":
            break
    assert real_world.spectator.see(short)["games_played"] == 2
    assert real_world.spectator.see(long)["status"] == "running"


@pytest.mark.parametrize(("leavers", "status"), [("a-a", "entered"), ("-aa", "benched")])
def test_endings_in_one_job_are_counted_in_order(world, leavers, status):
    """Two forfeits in a row bench a player, and a whole game in between does not."""
    ada, bob = world.player(), world.player()
    ladder = host(world, ada, bob, games=9, concurrency=3)
    world.work()
    games = games_of(ada)
    for game, leaver in zip(games, leavers, strict=True):
        if leaver == "a":
            resign(ada, game)
        else:
            play_on(game, sorted((ada, bob), key=lambda player: player.see(game)["you"]))
    world.tasks.run("ladders", [f"game:{game[-24:]}" for game in games])
    assert [it["game"] for it in records(world, ladder, "rated")] == [it[-24:] for it in games]
    assert rows(world, ladder)[ada.name]["status"] == status
