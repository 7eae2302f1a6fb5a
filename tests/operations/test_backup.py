"""The manual's own commands for a backup and a restore."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from roost.evidence.verifier.game import verify
from roost.server.embedded import url_of
from service.storage.redis.servers import server_at
from tests.ladders.hosting import edit
from tests.support import manual
from tests.support.api import ok, play_on, refused, register, seated
from tests.support.history import resigned
from tests.support.nodes import Worker, client, web_node
from tests.support.processes import eventually, roost

MANUAL = manual.page("operate.md") + manual.page("backup.md")


def _follow(heading, folder, leaving_out=""):
    commands = re.search(rf"## {heading}\n.*?```sh\n(.*?)```", MANUAL, re.DOTALL)[1]
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = commands.replace(leaving_out, "")
    subprocess.run(["sh", "-e", "-c", script], cwd=folder, env=env, check=True, timeout=60)


def test_a_backup_of_a_running_service_restores_all_that_was_acknowledged_before_it(tmp_path):
    data = tmp_path / "roost-data"
    archive_at_once = "--queue", "archive", "--archive-after", 0
    with (
        web_node(data) as node,
        Worker(tmp_path / "worker.log", "--data-dir", data, "--queue", "bots"),
        Worker(tmp_path / "archiver.log", "--data-dir", data, *archive_at_once) as archiver,
        client(node) as http,
    ):
        game, players = seated(http, players=1, bots=["random"], bot_delay_ms=0, move_seconds=None)
        [player] = players

        def move():
            shown = eventually(lambda: (shown := player.see(game))["legal"] and shown)
            return ok(player.send(game, shown["legal"][0]))["receipt"]

        old = player.see(f"{resigned(player, register(http))}/replay")
        with closing(server_at(url_of(data))) as db:
            eventually(lambda: not db.call("KEYS", f"*:game:{old['id']}"))
        kept, keys = move(), player.see("/v1/keys")
        _follow("Back up", tmp_path)
        lost, latecomer = [move(), move()][-1], register(http)
        assert node.stop() == archiver.stop() == 0

        _follow("Restore", tmp_path, leaving_out=" &&\nroost discard --yes")
        node.start()

        # The worker ran on, and still holds a future of this game that the store has forgotten.
        assert kept["seq"] <= player.see(game)["seq"] < lost["seq"]
        refused(latecomer.get("/v1/me"), 401, "unauthorized")
        assert player.see("/v1/keys") == keys
        assert player.see(f"/v1/games/{old['id']}/replay") == old
        if not play_on(game, players, moves=8)["result"]:
            ok(player.send(game, {"type": "resign"}))
        replay = player.see(f"{game}/replay")
    assert verify(replay, [kept], [key["key"] for key in keys["keys"]])["problems"] == []
    [problem] = verify(replay, [lost])["problems"]
    assert re.search("rewritten|cut short", problem["detail"])


def test_a_restore_revives_no_game_whose_seed_was_published(tmp_path):
    with web_node(tmp_path / "roost-data") as node, client(node) as http:
        game, (ada, bob) = seated(http)
        earlier = resigned(ada, bob)
        _follow("Back up", tmp_path)
        assert ok(ada.send(game, {"type": "resign"}))["events"][-1]["data"]["seed"]
        assert node.stop() == 0

        _follow("Restore", tmp_path)
        node.start()

        refused(ada.get(game), 404, "not_found")
        assert ada.see(earlier)["result"]


def test_a_ladder_verifies_after_redis_alone_is_restored(tmp_path):
    data, terms = tmp_path / "roost-data", {"game": "piou-piou", "players": 2, "games": 20}
    with web_node(data, "--workers", 1, "--archive-after", 0) as node, client(node) as http:
        host = register(http)
        terms |= {"name": "Cup", "bots": ["random", "heuristic"], "games_per_hour": 36_000}
        ladder = ok(host.post("/v1/ladders", terms), 201)["id"]

        def has_played(games):
            return host.see(f"/v1/ladders/{ladder}")["games_played"] >= games

        def has_archived_all():
            with closing(server_at(url_of(data))) as db:
                return not db.call("KEYS", "roost:{p*}:game:*")

        eventually(lambda: has_played(2))
        ok(edit(host, f"/v1/ladders/{ladder}", games_per_hour=1))
        _follow("Back up", tmp_path)
        for is_restored in (False, True):
            if is_restored:
                assert node.stop() == 0
                shutil.rmtree(data / "appendonlydir")
                _follow("Restore Redis alone", tmp_path)
                node.start()
                assert not has_played(20)
            ok(edit(host, f"/v1/ladders/{ladder}", games_per_hour=None))
            eventually(lambda: has_played(20) and has_archived_all(), 60)

        roost("ladder", "download", ladder, tmp_path / "cup", "--url", node.url, check=True)
        verdict = roost("verify", "--ladder", tmp_path / "cup")
        assert verdict.returncode == 0, verdict.stdout
        assert host.see("/v1/players/random")["ladders"][0]["played"] == 20
