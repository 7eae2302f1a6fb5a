"""Roost under the manual's ACL, and under ACLs that deny it something."""

import re
from contextlib import ExitStack, closing

import pytest

from service.errors import StartupError, StoreUnavailable
from service.settings import Settings
from service.storage.redis import keys
from service.storage.redis.servers import check_store_rights, open_database, server_at
from service.storage.store import Store
from tests.support import manual
from tests.support.api import ok, play_on, refused, register, seated
from tests.support.nodes import Worker, client, together, web_node
from tests.support.replication import CUT_OFF, InCluster, primary_and_replica
from tests.support.world import World

MANUAL = manual.page("scaling.md")
RULES = re.search(r"ACL SETUSER roost on >PASSWORD (.*?)```", MANUAL, re.DOTALL)[1].split()


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with primary_and_replica(tmp_path_factory.mktemp("redis")) as (primary, _):
        yield primary


def _allow(redis, *rules):
    """Give the user `roost` just these rights, and return its URL."""
    redis.call("ACL", "SETUSER", "roost", "reset", "on", ">secret", *rules)
    return redis.url.replace("//", "//roost:secret@")


def _everything(redis):
    return {key: redis.call("DUMP", key) for key in redis.call("KEYS", "roost:{p*")}


def test_the_manuals_rights_are_enough(redis, tmp_path):
    url = _allow(redis, *RULES) + "?protocol=3&decode_responses=true"
    flags = "--redis-url", url, "--wait-for-replicas", 1
    node = web_node(tmp_path / "data", *flags)
    worker = Worker(tmp_path / "worker.log", *flags, "--queue", "bots")
    with together(node, worker), client(node) as http:
        game, players = seated(http, players=1, bots=["random"], bot_delay_ms=0, max_turns=4)
        assert play_on(game, players)["result"]
        terms = {"name": "ACL", "game": "piou-piou", "players": 2, "bots": ["random"]}
        ok(register(http).post("/v1/ladders", terms), 201)
        assert game[-24:] in http.get("/v1/games").text
        assert "roost_store_up 1.0" in http.get("/metrics").text

    assert {entry["object"] for entry in redis.call("ACL LOG")} <= {"config|get", "client|setinfo"}


def test_with_them_each_primary_of_a_cluster_waits_for_its_own_replica(tmp_path):
    with ExitStack() as stack:
        cluster = InCluster(stack, tmp_path)
        url, *_ = [_allow(node, *RULES) for pair in cluster.pairs for node in pair]
        db = open_database(url, replicas=1)
        for server in db.servers():
            stack.callback(server.close)
        check_store_rights(db, url, replicas=1)
        first, second, third = (keys.prefix(part) + "key" for part in (3, 2, 0))

        db.batch([("SET", key, "") for key in (first, second, third)])
        held = [replica.call("KEYS", "*:key") for _, replica in cluster.pairs]
        assert held == [[key.encode()] for key in (first, second, third)]

        cluster.pairs[0][0].link.lag = CUT_OFF
        with pytest.raises(StoreUnavailable, match="0 of the 1 replicas"):
            db.call("GET", first)
        assert db.batch([("GET", second), ("GET", third)]) == [b"", b""]


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (["~*", "+@all"], r"PUBLISH on the channels roost:\*"),
        ([*RULES, "-zadd"], r"ZADD on the keys roost:\*"),
        ([*RULES, "-time"], "TIME"),
        ([*RULES, "-wait"], "'wait'"),
        ([*RULES, "-info"], "'info'"),
        ([*RULES, "-evalsha"], "'evalsha'"),
        ([rule for rule in RULES if rule != "~rq:*"], r"on the keys rq:\*"),
    ],
)
def test_a_missing_right_is_named_at_start_up(redis, rules, named):
    replicas = int("-wait" in rules)
    settings = Settings(_allow(redis, *rules), wait_for_replicas=replicas)

    with (
        pytest.raises(StartupError, match=f"ACL.*{named}") as refusal,
        closing(Store.open(settings)) as store,
    ):
        store.inspect(settings, True, lambda _: None)

    assert "secret" not in str(refusal.value)


@pytest.fixture
def world(redis, tmp_path):
    redis.call("FLUSHALL")
    with (
        closing(server_at(_allow(redis, *RULES))) as db,
        closing(World(db, tmp_path / "signing.key")) as world,
    ):
        yield world


TABLE = {"game": "piou-piou", "seats": [{}, {}]}


@pytest.mark.parametrize("command", ["xadd", "zadd", "set"])
def test_a_right_that_is_taken_away_refuses_a_write_whole(redis, world, command):
    ada = world.player()
    game = ada.create()
    before = _everything(redis)
    _allow(redis, *RULES, f"-{command}")

    for answer in (ada.post("/v1/games", TABLE), ada.post(f"{game}/join")):
        assert "ACL" in refused(answer, 503, "unavailable")["detail"]

    assert _everything(redis) == before


def test_a_write_is_whole_even_if_its_messages_are_denied(redis, world):
    ada = world.player()
    _allow(redis, "~*", "+@all")

    made = ok(ada.post("/v1/games", TABLE), 201)

    assert [game["id"] for game in ada.see("/v1/games")["games"]] == [made["id"]]


def test_a_damaged_index_refuses_a_write_whole(redis, world):
    ada = world.player()
    game = ada.create()
    redis.call("SET", keys.index(keys.partition(game), keys.player_index("seated", ada.name)), "")
    before = _everything(redis)

    refused(ada.post(f"{game}/join"), 500, "internal")

    assert _everything(redis) == before
