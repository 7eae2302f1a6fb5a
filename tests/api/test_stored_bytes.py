"""The limit on what one address stores in a day."""

from service.settings import Limits
from service.storage.redis import keys
from tests.support.api import ok, refused

TABLE = {"game": "piou-piou", "seats": [{}, {}]}
MEGABYTE = 1_000_000


def count_key(world):
    return keys.counter("address_bytes", "127.0.0.1", world.clock.ms() // 86_400_000)


def node_that_has_stored(world, size, **settings):
    world.db.call("SET", count_key(world), size)
    return world.node(limits=Limits(address_megabytes=1), **settings)


def discard(player, game):
    return player.send(game, player.see(game)["default_move"])


def test_what_is_counted_is_about_what_redis_keeps(real_world):
    game, players = node_that_has_stored(real_world, 0).seated()
    for turn in range(60):
        ok(discard(players[turn % 2], game))
    kept = real_world.db.call("MEMORY", "USAGE", keys.stream("game", game[-24:]), "SAMPLES", 0)
    assert 0.7 < int(real_world.db.call("GET", count_key(real_world))) / kept < 2


def test_creating_and_cancelling_stops_for_that_address_and_that_day(world):
    node = node_that_has_stored(world, MEGABYTE - 20_000, trusted_proxies=("127.0.0.1",))
    ada = node.player()
    for _ in range(20):
        answer = ada.post("/v1/games", TABLE)
        if answer.status_code != 201:
            break
        ok(ada.delete(f"/v1/games/{answer.json()['id']}"))
    assert "1 MB stored" in refused(answer, 429, "rate_limited")["detail"]
    other_node = world.node(limits=node.settings.limits)
    world.db.call("INCRBY", count_key(world), 1000)  # the most that a node has not yet reported
    refused(ada.through(other_node.http).post("/v1/games", TABLE), 429, "rate_limited")
    elsewhere = {**ada.headers(), "X-Forwarded-For": "192.0.2.1"}
    ok(node.http.post("/v1/games", json=TABLE, headers=elsewhere), 201)
    world.pass_time(int(answer.headers["Retry-After"]))
    ada.create()


def test_running_games_go_on_past_the_limit_but_not_for_ever(world):
    game, players = world.seated()
    node = node_that_has_stored(world, MEGABYTE * 5 // 4 - 3000)
    ada, bo = (player.through(node.http) for player in players)
    refused(ada.post("/v1/games", TABLE), 429, "rate_limited")
    ok(ada.post("/v1/me/token"))
    statuses = [discard((ada, bo)[turn % 2], game).status_code for turn in range(2)]
    assert statuses == [200, 200]
    for _ in range(20):
        answer = discard((ada, bo)[ada.see(game)["awaiting"][0]], game)
    refused(answer, 429, "rate_limited")


def test_past_the_limit_a_request_that_stores_nothing_is_answered(world):
    game, (ada, _) = world.seated()
    first = ok(ada.post("/v1/games", TABLE, key="k"), 201)
    ada = ada.through(node_that_has_stored(world, 2 * MEGABYTE).http)
    assert len(ok(ada.post("/v1/commands", {}))["turns"]) == 1
    move = {"game": game[-24:], "command": {"type": "resign"}}
    refused(ada.post("/v1/commands", {"commands": [move]}), 429, "rate_limited")
    assert ok(ada.post("/v1/games", TABLE, key="k"), 201)["id"] == first["id"]
