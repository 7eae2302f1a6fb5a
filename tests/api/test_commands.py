import json

import pytest

from domain.games.registry import GAMES
from domain.table.state import fold
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.verifier.game import verify
from tests.support.api import ok, play_on, refused


@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game_against_a_house_bot_gives_a_replay_that_verifies(world, name):
    game, players = world.seated(name, bots=["heuristic"], bot_delay_ms=0)
    refused(players[0].get(f"{game}/replay"), 409, "not_finished")
    end = play_on(game, players, between=world.work)
    replay = world.spectator.see(f"{game}/replay")
    keys = [entry["key"] for entry in world.spectator.see("/v1/keys")["keys"]]
    assert verify(replay, (), keys)["result"] == end["result"]
    live = world.service.store.games.cached(end["id"]).table
    assert fold(replay["events"]) == live == world.node().service.store.games.load(end["id"]).table


def test_a_command_answers_with_the_snapshot_its_events_and_a_signed_receipt(world):
    game, (ada, bo) = world.seated()
    before = ada.see(game)
    answer = ok(ada.send(game, {**before["legal"][-1], "step": 1, "expected_seq": before["seq"]}))
    events, receipt = answer.pop("events"), answer.pop("receipt")
    assert {k: v for k, v in answer.items() if k not in ("prev", "salts", "opened")} == ada.see(
        game
    )
    assert events == ada.events(game)[before["seq"] :]
    assert [event["type"] for event in events] == ["moved", "drew", "awaited"]
    assert (receipt["seq"], receipt["hash"]) == (answer["seq"], events[-1]["hash"])
    assert is_signed("receipt", receipt)
    assert bo.events(game)[-2]["data"]["cards"] is None


def test_refusals_come_in_the_promised_order_and_append_nothing(world):
    waiting = (host := world.player()).create()
    host.join(waiting)
    refused(host.send(waiting, {"type": "defend", "step": 9}), 409, "not_running")
    game, (ada, bo) = world.seated()
    seq = ada.see(game)["seq"]
    refused(host.send(game, {"type": "lay"}), 403, "not_seated")
    refused(bo.send(game, {"type": "defend", "step": 9}), 409, "stale")
    refused(bo.send(game, {"type": "resign", "expected_seq": seq - 1}), 409, "stale")
    refused(bo.send(game, {"type": "defend", "step": 1}), 409, "not_your_turn")
    assert "no fox" in refused(ada.send(game, {"type": "defend"}), 409, "illegal_move")["detail"]
    assert ada.see(game)["seq"] == seq


@pytest.mark.parametrize(
    ("command", "field"),
    [
        ({}, "type"),
        ({"type": "pass"}, "type"),
        ({"type": ["lay"]}, "type"),
        ([], "body"),
        ({"type": "discard"}, "card"),
        ({"type": "discard", "card": "wolf"}, "card"),
        ({"type": "steal", "target": True}, "target"),
        ({"type": "steal", "target": -1}, "target"),
        ({"type": "lay", "seat": 1}, "seat"),
        ({"type": "lay", "step": "1"}, "step"),
        ({"type": "hatch", "cluck": "x" * 41}, "cluck"),
    ],
)
def test_an_unknown_command_card_or_field_is_invalid(real_world, command, field):
    game, (ada, _) = real_world.seated()
    assert refused(ada.send(game, command), 422, "invalid")["field"] == field


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("media_type", ["application/x-www-form-urlencoded", "text/plain", None])
def test_a_body_is_taken_however_it_was_saved_or_labelled(real_world, encoding, media_type):
    content = '{\r\n "name": "zoë & co=1"\r\n}\r\n'.encode(encoding)
    headers = {"Content-Type": media_type} if media_type else {}
    made = ok(real_world.http.post("/v1/players", content=content, headers=headers), 201)
    assert made["name"] == "zoë & co=1"


@pytest.mark.parametrize(
    "content",
    [
        b"{name: ada}",
        b"name=ada",
        b'{"name": "\xff"}',
        b'{"name": "\\ud800"}',
        b"[" * 60_000,
        b"NaN",
    ],
    ids=["bare words", "a form", "not UTF-8", "half a character", "deep", "NaN"],
)
def test_a_body_that_is_not_json_is_told_so(real_world, content):
    refused(real_world.http.post("/v1/players", content=content), 400, "bad_json")


def test_bodies_are_capped_in_size_and_nesting(real_world):
    post = real_world.http.post
    refused(post("/v1/players", content=b" " * (64 * 1024 + 1)), 413, "too_large")
    ok(post("/v1/players", content=b'{"name": "ada"}'.ljust(64 * 1024)), 201)
    assert (
        "nested"
        in refused(post("/v1/players", content="[" * 17 + "]" * 17), 400, "bad_json")["detail"]
    )
    refused(post("/v1/replays/verify", content=b" " * (16 * 2**20 + 1)), 413, "too_large")


def test_unknown_routes_and_methods_are_problems_too(real_world):
    refused(real_world.http.get("/v1/nothing"), 404, "not_found")
    refused(real_world.http.get("/v1/games/not-an-id"), 404, "not_found")
    refused(real_world.http.get("/static/..%2fapi%2fapp.py"), 404, "not_found")
    answer = real_world.http.put("/v1/games")
    refused(answer, 405, "method_not_allowed")
    assert "POST" in answer.headers["Allow"]


def test_a_bug_is_a_500_with_a_request_id_and_no_trace(real_world, monkeypatch):
    monkeypatch.setattr("service.games.queries.GameQueries.search", lambda *_, **__: {}["a secret"])
    answer = real_world.http.get("/v1/games")
    assert refused(answer, 500, "internal")["request_id"] == answer.headers["X-Request-Id"]
    assert "secret" not in answer.text


def test_a_snapshot_at_a_past_seq_is_the_one_that_was_given_then(world):
    game, players = world.seated("cluk-cluk")
    then = []
    for seed in range(12):
        play_on(game, players, moves=1, seed=seed)
        then.append(players[1].see(game))
    cold = players[1].through(world.node().http)
    assert [cold.see(game, at=shown["seq"]) for shown in then] == then
    assert cold.see(game, at=1)["status"] == "waiting"
    newest = then[-1]["seq"]
    for query in ({"at": newest + 1}, {"at": 0}, {"after": newest + 1}, {"wait": 1}):
        refused(cold.get(game, **query), 422, "invalid")
    refused(cold.get(f"{game}/events", after=newest + 1), 422, "invalid")


def test_events_come_in_pages_with_no_gap(world):
    game, (ada, _) = world.seated()
    first = ada.see(f"{game}/events", limit=5)
    rest = ada.see(f"{game}/events", after=first["next"], limit=4)
    assert [event["seq"] for event in first["events"] + rest["events"]] == list(range(1, 10))
    assert (first["next"], rest["next"]) == (5, None)


def test_a_node_whose_cache_is_behind_judges_by_the_store(world):
    game, (ada, bo) = world.seated()
    far_ada, far_bo = (player.through(node) for node in [world.node().http] for player in (ada, bo))
    move = far_ada.see(game)["legal"][-1]
    ok(ada.send(game, move))
    refused(far_ada.send(game, move), 409, "not_your_turn")
    play_on(game, [ada, bo], moves=2)
    shown = bo.see(game)
    mover = [far_ada, far_bo][shown["awaiting"][0]]
    ok(
        mover.send(
            game, {**mover.through(world.http).see(game)["legal"][-1], "step": shown["step"]}
        )
    )


def test_after_a_restore_a_node_forgets_the_events_that_the_store_lost(real_world):
    world = real_world
    game, (ada, _) = world.seated()
    key = next(iter(world.db.call("KEYS", "*:game:*")))
    backup = world.db.call("DUMP", key)
    legal = ada.see(game)["legal"]
    ok(ada.send(game, legal[-1]))
    world.db.call("RESTORE", key, 0, backup, "REPLACE")
    world.clock.advance(1)
    kept = ok(ada.through(world.node().http).send(game, legal[-1]))
    assert json.dumps(ada.events(game)[-3:]) == json.dumps(kept["events"])
