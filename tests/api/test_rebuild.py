from service.storage.redis import keys
from tests.support.api import ok, play_on, refused

DERIVED = ("index", "due", "summary", "rematch")


def derived(db):
    found = {}
    for key in (key for kind in DERIVED for key in db.call("KEYS", keys.everywhere(kind))):
        is_set = db.call("TYPE", key) == b"zset"
        found[key] = db.call("ZRANGE", key, 0, -1, "WITHSCORES") if is_set else db.call("GET", key)
    return found


def populate(world):
    host = world.player()
    host.create(private=True)
    world.seated("cluk-cluk", bots=["search"])
    finished, players = world.seated(max_turns=2)
    play_on(finished, players)
    ok(players[0].post(f"{finished}/rematch"), 201)
    ok(players[0].post(f"{finished}/disputes", {"reason": "?"}), 201)
    terms = {"game": "cluk-cluk", "players": 2, "bots": ["random", "heuristic"], "games": 3}
    ok(host.post("/v1/ladders", {"name": "L", **terms}), 201)
    world.work()
    return finished


def test_rebuild_restores_every_derived_key_and_drops_what_derives_from_nothing(world):
    finished = populate(world).rpartition("/")[2]
    whole = derived(world.db)
    world.db.call("DEL", *whole)
    part = keys.partition(finished)
    world.db.call("ZADD", keys.index(part, "games:piou-piou:running::"), 0, finished, 0, "junk")
    world.db.call("ZADD", keys.due(0, "clocks"), 9e12, f"game:{'0' * 24}")
    rebuilt = world.node().service.rebuild.run()
    world.work()
    assert (rebuilt.games, len(rebuilt.ladders), rebuilt.problems) == (7, 1, [])
    assert derived(world.db) == whole


def test_a_damaged_game_is_reported_and_holds_up_no_other(world):
    damaged, (ada, _) = world.seated(move_seconds=1)
    sound, (bo, _) = world.seated(move_seconds=1)
    damaged_id = damaged.rpartition("/")[2]
    world.db.call("XDEL", keys.stream("game", damaged_id), "4-0")
    node = world.node()
    node.pass_time(1)
    node.work()
    assert damaged_id in refused(node.spectator.get(damaged), 500, "internal")["detail"]
    assert ada.through(node.http).see("/v1/me")["games"] == []
    assert bo.see(sound)["step"] == 2
    assert len(node.spectator.see("/v1/games")["games"]) == 2
    [problem] = node.service.rebuild.run().problems
    assert damaged_id in problem
