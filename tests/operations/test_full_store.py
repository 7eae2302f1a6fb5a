"""A store that is nearly full takes no new games, and a full one can still be read."""

import pytest

from roost.server import embedded
from service.settings import Limits
from service.storage import capacity
from service.storage.redis.servers import info, server_at
from tests.ladders.hosting import HOUSE, TERMS, host
from tests.support.api import ok, play_on, refused
from tests.support.processes import roost

TABLE = {"game": "piou-piou", "seats": [{}, {}]}


@pytest.fixture
def fill(real_db, monkeypatch):
    """Make the store's memory so full, as a share of its limit."""
    monkeypatch.setattr(capacity, "_FRESH_SECONDS", -1)
    real_db.call("SETRANGE", "ballast", 40_000_000, "x")
    yield lambda share: real_db.call(
        "CONFIG", "SET", "maxmemory", int(int(info(real_db)["used_memory"]) / share)
    )
    real_db.call("CONFIG", "SET", "maxmemory", 0)


def test_near_the_limit_running_games_finish_and_new_ones_wait_for_room(real_world, fill):
    world = real_world
    game, (ada, bo) = world.seated(max_turns=6)
    ladder = host(world, bots=HOUSE, games=2)
    fill(0.95)

    assert play_on(game, [ada, bo])["result"]
    for path, body in [("/v1/games", TABLE), (f"{game}/rematch", {}), ("/v1/ladders", TERMS)]:
        assert "nearly full" in refused(ada.post(path, body), 503, "unavailable")["detail"]
    world.work()
    assert ada.see("/v1/games", ladder=ladder[-24:])["games"] == []
    assert "roost_store_up 1" in world.http.get("/metrics").text

    fill(0.5)
    ok(ada.post("/v1/games", TABLE), 201)
    world.pass_time(60)
    world.work()
    assert ada.see(ladder)["games_played"] == 2


def test_a_full_store_is_read_within_the_limits_and_its_metrics_say_that_it_is_full(
    real_world, fill
):
    game, players = real_world.seated(max_turns=2)
    play_on(game, players)
    node = real_world.node(limits=Limits(address_requests=60))
    ada = players[0].through(node.http)
    fill(1.5)

    assert ada.see(game)["result"]
    assert ada.see(f"{game}/replay")["signature"]
    assert len(ada.see("/v1/games")["games"]) == 1
    assert {ada.get(game).status_code for _ in range(60)} == {200, 429}
    page = dict(line.rsplit(" ", 1) for line in node.http.get("/metrics").text.splitlines())
    assert float(page["roost_store_up"]) == 0
    assert float(page["roost_store_memory_bytes"]) > float(page["roost_store_memory_limit_bytes"])


@pytest.mark.parametrize("limit", [None, 50 * 2**20])
def test_the_embedded_store_has_a_memory_limit(tmp_path, limit):
    with embedded.embedded_store(tmp_path, print, limit):
        server = server_at(embedded.url_of(tmp_path))
        about = info(server)
        server.close()
    assert int(about["maxmemory"]) == (limit or embedded.default_memory())
    assert 0 < int(about["maxmemory"]) < int(about["total_system_memory"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--store-memory", "lots"], "such as 500mb or 2gb"),
        (["--store-memory", "100"], "at least 16mb"),
        (["--store-memory", "1,5 GB"], "such as 500mb or 2gb"),
        (["--store-memory", "1.5 GiB", "--redis-url", "redis://127.0.0.1:1"], "set maxmemory"),
    ],
)
def test_a_bad_memory_limit_is_refused_with_its_cause(tmp_path, flags, cause):
    refusal = roost("serve", "--port", 0, "--data-dir", tmp_path, *flags)
    assert refusal.returncode == 2
    assert cause in refusal.stderr
