"""`roost discard`, which keeps a restore from reviving games whose seeds are public."""

from contextlib import closing

from click.testing import CliRunner

from roost.cli import discard
from service.storage.redis.store_format import check_format
from tests.support.api import ok, refused
from tests.support.history import resigned
from tests.support.processes import roost
from tests.support.world import World


def test_unfinished_games_go_finished_ones_stay_and_a_ladder_deals_again(
    real_db, redis_server, tmp_path
):
    check_format(real_db)
    with closing(World(real_db, tmp_path / "signing.key")) as world:
        running, (ada, bob) = world.seated(bots=["random"])
        waiting, finished = ada.create(private=True), resigned(ada, bob)
        terms = {"name": "Cup", "game": "piou-piou", "players": 2, "games": 1}
        ladder = ok(ada.post("/v1/ladders", terms), 201)["id"]
        for player in (ada, bob):
            ok(player.post(f"/v1/ladders/{ladder}/entries"))
        world.work()
        [paired] = ada.see("/v1/games", ladder=ladder)["games"]
        replay, (_, cursor) = ada.see(f"{finished}/replay"), ada.feed()

        def run(*flags):
            done = CliRunner().invoke(discard.command, ["--redis-url", redis_server.url, *flags])
            assert done.exit_code == 0, done.output
            return done.output

        assert run().endswith("With --yes, 3 unfinished games would be discarded.\n")
        assert ada.see(running)["status"] == "running"
        assert f"{running[-24:]}  running  {ada.name}, {bob.name}, random\n" in run("--yes")

        for game in (running, waiting):
            refused(ada.get(game), 404, "not_found")
            assert not real_db.call("KEYS", f"*{game[-24:]}*")
        refused(ada.send(running, {"type": "resign"}), 404, "not_found")
        assert [game["id"] for game in ada.see("/v1/games")["games"]] == [finished[-24:]]
        assert world.scheduled("clocks") == []
        assert "restore" in refused(ada.get("/v1/feed", cursor=cursor), 409, "stale")["detail"]
        told = [it["type"] for it in ada.feed()[0] if it["game"]["id"] == running[-24:]]
        assert told == ["created", "started", "cancelled"]
        assert ada.see(f"{finished}/replay") == replay

        world.clock.advance(2 * 86_400)  # the command has scheduled the ladder by the real time
        world.work(["ladders"])
        [again] = ada.see("/v1/me")["games"]
        assert (again["id"], again["seats"]) == (paired["id"], paired["seats"])
        assert again["commitment"] != paired["commitment"]


def test_nothing_is_discarded_while_a_web_node_runs(serve):
    refusal = roost("discard", "--yes", "--data-dir", serve.data_dir)

    assert refusal.returncode == 1
    assert "stop every `roost serve` first" in refusal.stderr
