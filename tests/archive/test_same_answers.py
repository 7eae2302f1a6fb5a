"""No caller can tell where a game is."""

import json
import re
from itertools import combinations
from pathlib import Path

import pytest

from service.storage.redis import keys
from service.storage.redis.backfill import backfill_once
from tests.archive.moving import archive_all, in_redis, restarted, sql
from tests.support.api import Caller, ok, play_on, refused
from tests.support.history import all_pages, resigned, varied_games
from tests.support.world import ManualClock, World

RELEASE = Path(__file__).parents[1] / "upgrades" / "v1.0.0"


def _text(response):
    return response.status_code, re.sub(r'"now":"[^"]*"', "", response.text)


def test_every_list_and_profile_is_the_same_before_during_and_after(world):
    ada, *_ = varied_games(world)
    terms = {"name": "L", "game": "piou-piou", "players": 2, "games": 2}
    ladder = ok(ada.post("/v1/ladders", terms | {"bots": ["random", "heuristic"]}), 201)["id"]
    ada.create(seats=[{"bot": "random"}] * 2, bot_delay_ms=0, max_turns=2)
    world.work()
    games = all_pages(ada, "/v1/games")
    filters = [
        ("player", "ADA"),
        ("opponent", "bo"),
        ("winner", "cy"),
        ("loser", "ada"),
        ("game", "cluk-cluk"),
        ("since", games[10]["created_at"]),
        ("until", games[5]["created_at"]),
    ]
    queries = [dict(some) for size in (0, 1) for some in combinations(filters, size)]
    queries += [dict(filters[start : start + 3]) for start in range(5)]
    queries += [{"status": status} for status in ("waiting", "finished")]
    queries += [{"ladder": ladder}, {"ladder": ladder, "player": "random", "opponent": "heuristic"}]
    queries += [{"player": "random", "opponent": "random"}]

    def answers():
        lists = [all_pages(ada, "/v1/games", limit=4, **query) for query in queries]
        lists += [all_pages(ada, "/v1/me/games", limit=4, **query) for query in queries[:3]]
        paths = "/v1/players/ada", "/v1/players/random", f"/v1/ladders/{ladder}", "/v1/replays"
        return lists, [_text(ada.get(path)) for path in paths]

    before, kept = answers(), len(in_redis(world))
    assert [len(found) for found in before[0][len(queries) - 3 : len(queries)]] == [2, 2, 1]
    world.pass_time(3600 - 700)
    world.work(["archive"])
    assert 5 < len(in_redis(world)) < kept - 3
    assert answers() == before
    archive_all(world)
    assert len(in_redis(world)) == 1  # it still waits for a player
    assert answers() == before
    for table in ("games", "seats", "records"):
        sql(world, f"DELETE FROM {table}")
    report = world.service.rebuild.run()
    assert (report.games, report.problems) == (kept, [])
    assert answers() == before


def test_every_route_and_repeated_request_of_a_game_is_the_same(world):
    ada, bo, stranger = (world.player(name) for name in ("ada", "bo", "cy"))
    body = {"game": "piou-piou", "seats": [{}, {"player": "bo"}]}
    body["options"] = {"private": True, "max_turns": 4}
    created = ok(ada.post("/v1/games", body, key="create"), 201)
    game = f"/v1/games/{created['id']}"
    ok(ada.post(f"{game}/join", key="join")), bo.join(game)
    play_on(game, [ada, bo], moves=1)
    ok(ada.send(game, {"type": "resign"}, key="resign"))
    ok(ada.post(f"{game}/disputes", {"reason": "?"}, key="dispute"), 201)
    rematch = f"/v1/games/{ok(ada.post(f'{game}/rematch', key='again'), 201)['id']}"
    ok(ada.delete(rematch))

    def answers(node):
        me, other = ada.through(node.http), stranger.through(node.http)
        routes = ["", "?at=4", "?after=2&wait=1", "/events", "/stream", "/replay", "/disputes"]
        return [
            *(_text(me.get(game + route)) for route in (*routes, "/evidence")),
            _text(other.get(game)),
            _text(other.get(game, invite=created["invite"])),
            _text(me.post("/v1/games", body, key="create")),
            _text(me.post(f"{game}/join", key="join")),
            _text(me.send(game, {"type": "resign"}, key="resign")),
            _text(me.send(game, {"type": "resign"})),
            _text(me.post(f"{game}/disputes", {"reason": "?"}, key="dispute")),
            _text(me.post(f"{game}/rematch", key="again")),
            _text(bo.through(node.http).post(f"{game}/rematch")),
        ]

    stale = restarted(world)
    before = answers(stale)
    assert [status for status, _ in before].count(200) == 11
    archive_all(world)

    assert answers(restarted(world)) == answers(stale) == before
    [second_rematch] = in_redis(world)  # bo asked for it, as the first was cancelled
    ok(bo.delete(second_rematch))
    archive_all(world)
    left = {key.decode().split(":")[2] for key in world.db.call("KEYS", "roost:{p*")}
    assert left == {"archived", "disputes", "feed", "index"}
    assert all(b":disputed:" in key for key in world.db.call("KEYS", keys.everywhere("index")))
    ok(bo.post(f"{game}/disputes", {"reason": "It is in the archive."}), 201)


@pytest.mark.parametrize("repair", ["pairing", "rebuild"])
def test_a_ladder_counts_a_game_that_moved_first_and_does_not_create_it_again(world, repair):
    ada = world.player("ada")
    terms = {"name": "L", "game": "piou-piou", "players": 2, "games": 1, "bots": ["random"]}
    ladder = (
        f"/v1/ladders/{ok(ada.post('/v1/ladders', terms | {'wait_for_player': True}), 201)['id']}"
    )
    ok(ada.post(f"{ladder}/entries"))
    world.work()
    [playing] = ada.see("/v1/me")["games"]
    game = f"/v1/games/{playing['id']}"
    end = ok(ada.send(game, {"type": "resign"}))
    archive_all(world)
    world.db.call("DEL", *world.db.call("KEYS", "*:due:ladders"))  # the news of its ending is lost

    if repair == "pairing":
        world.service.ladder_scheduler.start_games(ladder.rpartition("/")[2])
    else:
        assert world.service.rebuild.run().problems == []
        assert playing["id"] in [task.id for task in world.scheduled("ladders")]
        world.work()

    assert in_redis(world) == set()
    assert ada.see(ladder)["games_played"] == 1
    assert ada.see(game)["hash"] == end["hash"]


def test_an_id_below_the_mark_can_be_missing_and_can_still_be_created(world, monkeypatch):
    ada, bo = world.player("ada"), world.player("bo")
    first = resigned(ada, bo)
    claimed = world.clock.new_id()[:-1] + first[-1]
    later = world.clock.new_id()[:-1] + first[-1]  # in the same partition
    monkeypatch.setattr(world.clock, "new_id", lambda: later)
    world.service.store.games.claim_rematch_id(first[-24:], claimed)
    resigned(ada, bo)
    archive_all(world)

    refused(ada.get(f"/v1/games/{claimed}"), 404, "not_found")
    assert ok(ada.post(f"{first}/rematch"), 201)["id"] == claimed


def test_a_released_store_is_archived_and_gives_its_answers(real_db, new_archive, tmp_path):
    for line in (RELEASE / "store.jsonl").read_text().splitlines():
        real_db.call(*(word.encode("latin-1") for word in json.loads(line)))
    backfill_once(real_db)
    expected = json.loads((RELEASE / "expected.json").read_text())
    clock, url = ManualClock(expected["now"]), new_archive()
    world = World(real_db, tmp_path / "key", clock, archive_url=url, archive_after=0)
    ada = Caller(world.http, expected["tokens"][0])
    before = [_text(ada.get(path)) for path in expected["answers"]]
    stored = in_redis(world)
    unfinished = {game for game in stored if ada.get(f"{game}/replay").status_code == 409}
    assert real_db.call("HGET", keys.FORMAT, "version") == b"1"

    world.work(["archive"])

    assert in_redis(world) == unfinished != stored
    assert real_db.call("HGET", keys.FORMAT, "version") == b"2"
    node = ada.through(restarted(world).http)
    assert [_text(node.get(path)) for path in expected["answers"]] == before
    world.close()
