from functools import partial

import pytest

from roost.client import Client
from service.storage.redis import keys
from tests.support.api import ok, register
from tests.support.cluster import ClusterNode, Migration, owner, three_primaries
from tests.support.crowd import Crowd
from tests.support.nodes import client, frozen, web_node
from tests.support.outages import Interrupted, bots_play, quick_503, until_answered
from tests.support.processes import RedisServer, eventually, roost
from tests.support.reckoning import reckon


@pytest.fixture(scope="module")
def primaries(tmp_path_factory):
    with three_primaries(tmp_path_factory.mktemp("cluster")) as primaries:
        yield primaries


@pytest.fixture(scope="module")
def queue(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("queue"), "--appendonly", "no") as server:
        yield server


@pytest.fixture(scope="module")
def node(primaries, queue, tmp_path_factory):
    stores = "--redis-url", primaries[0].url, "--queue-url", queue.url
    with web_node(tmp_path_factory.mktemp("node") / "data", *stores, "--workers", 1) as node:
        yield node


@pytest.fixture
def http(node):
    with client(node) as http:
        bots_play(register(http))
        yield http


def _stream(game):
    return keys.stream("game", game[-24:])


def test_games_lists_streams_and_ladders_go_on_while_every_partition_migrates(
    primaries, queue, node
):
    """It comes first, as it accounts for every game in the store."""
    with Crowd([node.url], seed=1) as crowd:
        crowd.open_ladder(30)
        for part in keys.PARTITIONS:
            crowd.make_moves(6)
            Migration(primaries, keys.prefix(part)).finish()
        Migration(primaries, keys.HEARTBEAT).finish()
        crowd.play_out()

        assert reckon(crowd, primaries[1].url) == []
    assert all(primary.call("KEYS", keys.everywhere("game")) for primary in primaries)
    assert not any(primary.call("KEYS", "rq:*") for primary in primaries)
    assert queue.call("KEYS", "rq:*")
    assert not queue.call("KEYS", "roost:{*")
    assert "Traceback" not in node.log.read_text()


def test_a_rebuild_restores_the_lists_on_every_primary(primaries, http):
    player = register(http)
    for _ in range(30):
        player.create()
    before = player.see("/v1/games", limit=200)
    for primary in primaries:
        for kind in ("index", "summary", "due"):
            for key in primary.call("KEYS", keys.everywhere(kind)):
                primary.call("DEL", key)
    assert player.see("/v1/games")["games"] == []

    assert roost("rebuild", "--redis-url", primaries[2].url).returncode == 0

    assert player.see("/v1/games", limit=200) == before


def test_a_game_is_analysed_on_every_primary(primaries, node, http):
    ada, games = register(http), {}
    while len(games) < len(primaries):
        ok(ada.delete(game := ada.create()))
        games[owner(primaries, _stream(game))] = game

    with Client(node.url) as spectator:
        for game in games.values():
            assert spectator.analysis(game[-24:])["id"] == game[-24:]


def test_a_slot_that_is_stuck_half_moved_can_be_read_and_costs_nobody_a_move(primaries, http):
    game = Interrupted(http, lambda path: keys.partition(path) == 7)
    migration = Migration(primaries, _stream(game.game))
    try:
        migration.move(_stream(game.game))
        with game.outlasting_the_clock():
            assert game.player.see(game.game)["seq"] == game.before["seq"]
            assert "being moved" in quick_503(game.send())["detail"]
            assert http.get("/readyz").is_success
    finally:
        migration.finish()

    game.goes_on()


def test_one_frozen_primary_is_a_quick_503_and_costs_its_games_no_move(primaries, http):
    victim = next(
        primary for primary in primaries if primary is not owner(primaries, keys.HEARTBEAT)
    )
    game = Interrupted(http, lambda path: owner(primaries, _stream(path)) is victim)
    with frozen(victim.process.pid), game.outlasting_the_clock():
        game.is_refused_in_time()

    game.goes_on()


def test_a_frozen_cluster_is_a_quick_503(primaries, http):
    game = Interrupted(http)
    with frozen(*(primary.process.pid for primary in primaries)), game.outlasting_the_clock():
        game.is_refused_in_time()

    game.goes_on()


def test_play_goes_on_when_a_replica_takes_over_from_the_node_in_the_url(tmp_path):
    with three_primaries(tmp_path) as (first, *_), ClusterNode(tmp_path / "replica") as replica:
        replica.call("CLUSTER", "MEET", "127.0.0.1", first.port, first.bus_port)
        eventually(lambda: b"cluster_known_nodes:4" in replica.call("CLUSTER", "INFO"))
        eventually(lambda: b"handshake" not in replica.call("CLUSTER", "NODES"))
        replica.call("CLUSTER", "REPLICATE", first.id)
        with web_node(tmp_path / "data", "--redis-url", first.url) as node, client(node) as http:
            player = register(http)
            games = [player.create() for _ in range(30)]
            eventually(lambda: replica.call("DBSIZE") == first.call("DBSIZE") > 0)
            eventually(lambda: replica.call("INFO")["master_link_status"] == "up")

            first.kill()
            replica.call("CLUSTER", "FAILOVER", "TAKEOVER")

            for game in games:
                assert ok(until_answered(partial(player.post, f"{game}/join")))["you"] == 0


def test_losing_the_queue_loses_nothing(queue, http):
    player = register(http)
    queue.kill()
    try:
        game = player.create(seats=[{"bot": "random"}] * 2, bot_delay_ms=0, max_turns=4)
        assert "roost_store_up 1.0" in http.get("/metrics").text
    finally:
        queue.start()

    eventually(lambda: player.see(game)["result"])


def test_workers_on_a_cluster_must_be_given_a_plain_queue(primaries):
    for flags in ([], ["--queue-url", primaries[1].url]):
        refusal = roost("worker", "--redis-url", primaries[0].url, *flags)

        assert refusal.returncode == 1
        assert refusal.stderr == (
            "Error: RQ cannot run on a Redis Cluster; give --queue-url, a plain Redis\n"
        )
