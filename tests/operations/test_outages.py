import os
import shlex
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from service.storage.ids import new_id
from service.storage.redis import keys
from tests.support.api import refused, register
from tests.support.nodes import client, frozen, store_of, web_node, wrapped_store
from tests.support.outages import Interrupted, bots_play, quick_503
from tests.support.processes import RedisServer, eventually


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="module")
def node(redis, tmp_path_factory):
    folder = tmp_path_factory.mktemp("node") / "data"
    with web_node(folder, "--redis-url", redis.url, "--workers", 1) as node:
        yield node


@pytest.fixture
def http(node):
    with client(node) as http:
        bots_play(register(http))
        yield http


def test_a_dead_redis_is_a_quick_503_even_from_a_web_process_born_meanwhile(redis, node, http):
    game = Interrupted(http)
    redis.kill()
    try:
        with game.outlasting_the_clock():
            game.is_refused_in_time()
            assert "roost_store_up 0.0" in http.get("/metrics").text
            os.kill(node.children("roost.server.web")[-1], signal.SIGKILL)
            eventually(lambda: _is_alive(http))
            game.is_refused_in_time()
    finally:
        redis.start()

    game.goes_on()
    bots_play(game.player)


def _is_alive(http):
    with suppress(httpx.TransportError):
        return http.get("/healthz").is_success


def test_a_frozen_redis_is_a_quick_503_and_costs_nobody_a_move(redis, http):
    game = Interrupted(http)
    with ThreadPoolExecutor(20) as pool, frozen(redis.process.pid), game.outlasting_the_clock():
        # A load balancer keeps asking, and Redis finds all that in its sockets when it wakes.
        for _ in range(8):
            pool.submit(http.get, "/readyz")
            time.sleep(0.25)
        game.is_refused_in_time()

    game.goes_on()
    bots_play(game.player)


def test_a_redis_out_of_memory_takes_no_part_of_any_write_and_is_still_read(redis, http):
    game = Interrupted(http)
    redis.call("CONFIG", "SET", "maxmemory", 1)
    try:
        with game.outlasting_the_clock():
            before = _contents(redis)
            assert "out of memory" in game.is_refused_in_time()["detail"]
            quick_503(http.post("/v1/players", json={"name": "late"}))
            table = {"game": "cluk-cluk", "seats": [{"bot": "random"}] * 3}
            quick_503(game.player.post("/v1/games", table))
            assert game.player.see(game.game)["seq"] == game.before["seq"]
        assert _contents(redis) == before
    finally:
        redis.call("CONFIG", "SET", "maxmemory", 0)

    game.goes_on()
    bots_play(register(http, "late"))


def _contents(redis):
    kept = [*redis.call("KEYS", "roost:{p*"), *redis.call("KEYS", "roost:player:*")]
    return {key: redis.call("DUMP", key) for key in kept if b":due:" not in key}


def test_a_store_out_of_disk_acknowledges_nothing_and_comes_back_by_itself(tmp_path):
    """The disk is full for as long as the file `limit` holds a limit on the size of files."""
    limit = tmp_path / "limit"
    limit.write_text("unlimited")
    limited = f"""trap '' XFSZ; ulimit -f $(cat {shlex.quote(str(limit))}); exec "$store" "$@\""""
    path = wrapped_store(tmp_path, limited)
    with web_node(tmp_path / "data", "--workers", 1, env=path) as node, client(node) as http:
        bots_play(register(http))
        game = Interrupted(http)
        limit.write_text("1")
        os.kill(store_of(node), signal.SIGKILL)
        with game.outlasting_the_clock():
            eventually(lambda: "the store exited with 1;" in node.log.read_text())
            game.is_refused_in_time()
        limit.write_text("unlimited")

        game.goes_on()
        bots_play(game.player)


@pytest.mark.parametrize("damage", ["garbage", "a gap", "another type"])
def test_a_corrupt_game_gives_an_error_and_holds_up_no_other(redis, node, http, damage):
    player = register(http)
    games = [player.create(seats=[{}, {"bot": "random"}], move_seconds=1) for _ in "ab"]
    broken, sound = games
    seq = player.join(broken)["seq"]
    player.join(sound)
    [stream] = redis.call("KEYS", f"roost:*:game:{broken[-24:]}")
    if damage == "another type":
        redis.call("SET", stream, "not a stream")
    else:
        entry = "*" if damage == "a gap" else f"{seq + 1}-0"
        redis.call("XADD", stream, entry, "hash", "h" * 32, "event", "{not json")

    problem = refused(player.get(broken), 500, "internal")
    assert f"game {broken[-24:]} is damaged" in problem["detail"]
    refused(player.send(broken, {"type": "resign"}), 500, "internal")
    assert [game["id"] for game in player.see("/v1/me")["games"]] == [sound[-24:]]
    assert len(player.see("/v1/games", player=player.name)["games"]) == 2
    eventually(lambda: any(e["data"].get("by") == "timeout" for e in player.events(sound)))
    eventually(lambda: f"game:{broken[-24:]} failed" in node.log.read_text())
    bots_play(player)


@pytest.mark.parametrize("kind", ["game", "ladder", "disputes"])
def test_a_rebuild_names_a_damaged_log_and_rebuilds_the_rest(real_world, kind):
    game, _ = real_world.seated()
    damaged = new_id(1)
    real_world.db.call("XADD", keys.stream(kind, damaged), "1-0", "hash", "h", "event", "{not json")
    real_world.db.call("DEL", keys.summary(game[-24:]))

    [problem] = real_world.service.rebuild.run().problems

    assert f"{damaged} is damaged" in problem
    assert [it["id"] for it in real_world.spectator.see("/v1/games")["games"]] == [game[-24:]]
