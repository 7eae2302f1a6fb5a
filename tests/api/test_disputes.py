import gzip
import json

import orjson

from roost.evidence.protocol.signatures import Signer
from roost.evidence.verifier.game import replay_of
from service.storage.redis import keys
from tests.support.api import ok, play_on, refused


def test_a_dispute_tells_who_was_awaited_the_deadline_and_when_the_move_arrived(world):
    game, (ada, bo) = world.seated(move_seconds=10)
    waiting = ada.see(game)
    world.pass_time(10.25)
    world.work()
    before = ada.events(game)
    body = {"seq": waiting["seq"] + 1, "reason": "I moved in time"}
    dispute = ok(ada.post(f"{game}/disputes", body), 201)
    story = dispute["story"]
    assert (story["awaited"], story["deadline"]) == ([0], waiting["deadline"])
    assert story["arrived"].endswith("10.250Z")
    assert any("runs out of time" in line["text"] for line in story["lines"])
    assert dispute["report"] == {"valid": True, "problems": [], "events": len(before)}
    assert bo.see(f"{game}/disputes") == {"disputes": [dispute]}
    assert ada.events(game) == before


def test_the_story_names_no_card_until_the_game_is_over(world):
    game, (ada, bo) = world.seated()
    during = ok(ada.post(f"{game}/disputes", {"seq": 5, "reason": "stacked"}), 201)
    ok(bo.send(game, {"type": "resign"}))
    [after] = ada.see(f"{game}/disputes")["disputes"]
    assert "rooster" not in json.dumps(during)
    assert "rooster" in json.dumps(after)


def test_only_seated_players_dispute_and_only_what_has_happened(world):
    game, (ada, _) = world.seated()
    stranger, path = world.player(), f"{game}/disputes"
    refused(stranger.post(path, {"reason": "?"}), 403, "not_seated")
    refused(stranger.get(path), 403, "not_seated")
    for body in ({"reason": "?", "seq": 99}, {"reason": " "}, {}):
        refused(ada.post(path, body), 422, "invalid")


def test_the_service_trusts_its_own_keys_past_ones_too_and_no_other(world, tmp_path):
    game, players = world.seated(max_turns=3)
    play_on(game, players)
    replay = world.spectator.see(f"{game}/replay")
    newer = type(world)(world.db, tmp_path / "newer.key", world.clock)
    assert len(newer.spectator.see("/v1/keys")["keys"]) == 2
    for content in (json.dumps(replay).encode("utf-16"), gzip.compress(orjson.dumps(replay))):
        report = ok(newer.http.post("/v1/replays/verify", content=content))
        assert (report["valid"], report["signer"]) == (True, "trusted")
    made_up = replay_of(replay["events"], Signer(bytes(32)))
    assert ok(newer.spectator.post("/v1/replays/verify", made_up))["signer"] == "untrusted"
    replay["events"][9]["at"] = replay["events"][9]["at"].replace(".000", ".001")
    report = ok(newer.spectator.post("/v1/replays/verify", replay))
    assert (report["valid"], report["problems"][0]["seq"]) == (False, 10)
    refused(newer.http.post("/v1/replays/verify", content="<html>"), 400, "bad_json")
    refused(newer.http.post("/v1/replays/verify", content="{}"), 422, "invalid")
    newer.close()


def test_the_private_key_is_in_a_file_of_its_owners_and_not_in_the_store(real_world, tmp_path):
    real_world.seated()
    key_file, db = tmp_path / "signing.key", real_world.db
    assert key_file.stat().st_mode & 0o777 == 0o600
    db.call("CONFIG", "SET", "rdbcompression", "no")
    stored = b"".join(db.call("DUMP", key) for key in db.call("KEYS", "*"))
    private = key_file.read_text().strip()
    assert real_world.service.keyring.signer.key.encode() in stored
    assert private.encode() not in stored
    assert bytes.fromhex(private) not in stored


def test_a_log_that_was_edited_in_the_store_gets_no_signature_and_fails_its_dispute(world):
    game, (ada, bo) = world.seated()
    ok(bo.send(game, {"type": "resign"}))
    stream = keys.stream("game", game.rpartition("/")[2])
    entries = world.db.call("XRANGE", stream, "-", "+")
    world.db.call("DEL", stream)
    for entry_id, fields in entries:
        edited = (field.replace(b'"winners":[0]', b'"winners":[1]') for field in fields)
        world.db.call("XADD", stream, entry_id, *edited)
    ada = ada.through(world.node().http)
    assert ada.see(f"{game}/replay")["signature"] is None
    report = ok(ada.post(f"{game}/disputes", {"reason": "I won"}), 201)["report"]
    assert {problem["seq"] for problem in report["problems"]} == {len(entries)}
