"""What the server takes and refuses from a seat that has a key, and its notes of late moves."""

import pytest

from roost.evidence.protocol.signatures import Signer, is_signed
from tests.support.api import ok, refused
from tests.support.openapi import answer_validator

KEY, OTHER = Signer(bytes(32)), Signer(bytes([1] * 32))
ENTROPY = f"ed25519:{KEY.key}:{'0' * 32}"
JOIN = {"type": "join", "entropy": ENTROPY}


def signed(player, game, command, signer=KEY, **changes):
    """The `signed` field of a request, for the game as it is now."""
    shown = player.see(game)
    statement = {
        "game": shown["id"],
        "name": player.name,
        "seat": shown["you"],
        "step": shown["step"],
        "command": command,
        "seen": {"seq": shown["seq"], "hash": shown["hash"]},
        "replaces": None,
    }
    whole = signer.sign("statement", statement | changes)
    return {field: whole[field] for field in ("seen", "key", "replaces", "signature")}


@pytest.fixture
def table(real_world):
    """(a waiting game, ada who sits in it with a key, bo who has not joined)."""
    ada, bo = real_world.player("ada"), real_world.player("bo")
    game = ada.create(first_seat=0, move_seconds=10)
    ada.join(game, entropy=ENTROPY, signed=signed(ada, game, JOIN))
    return game, ada, bo


def test_a_seat_with_a_key_takes_only_what_that_key_signed(world):
    ada, bo = world.player("ada"), world.player("bo")
    game = ada.create(first_seat=0)
    ada.join(game, entropy=ENTROPY, signed=signed(ada, game, JOIN))
    bo.join(game)
    move = ada.see(game)["legal"][-1]
    good = signed(ada, game, move)
    for bad in (
        {},
        {"signed": {}},
        {"signed": signed(ada, game, move, OTHER)},
        {"signed": signed(ada, game, {"type": "resign"})},
        {"signed": signed(ada, game, move, step=2)},
        {"signed": signed(ada, game, move, seat=1)},
        {"signed": signed(ada, game, move, replaces=KEY.key)},
        {"signed": good | {"signature": None}},
        {"signed": good | {"signature": "z" * 128}},
        {"signed": good | {"signature": good["signature"].upper()}},
        {"signed": {"replaces": OTHER.key}},
        {"signed": {"replaces": KEY.key, "signature": good["signature"]}},
    ):
        problem = refused(ada.send(game, {**move, "step": 1, **bad}), 403, "forbidden")
        assert problem["field"] == "signed"
    assert refused(ada.send(game, {**move, "signed": good}), 422, "invalid")["field"] == "step"
    for seen in ({"seq": 1, "hash": "0" * 64}, {"seq": 999, "hash": "0" * 64}):
        elsewhere = signed(ada, game, move, seen=seen)
        refused(ada.send(game, {**move, "step": 1, "signed": elsewhere}), 409, "stale")
    ok(ada.send(game, {**move, "step": 1, "signed": good}))
    refused(ada.get(f"{game}/evidence"), 409, "not_finished")
    refused(bo.send(game, {"type": "resign", "step": 2, "signed": good}), 422, "invalid")
    ok(ada.send(game, {"type": "resign", "signed": {"replaces": KEY.key}}))

    evidence = world.node().spectator.see(f"{game}/evidence")
    assert is_signed("evidence", evidence)
    join, moved, resigned = (entry["statement"] for entry in evidence["statements"])
    assert [is_signed("statement", each) for each in (join, moved)] == [True, True]
    assert (moved["command"], resigned["key"], resigned["replaces"]) == (move, None, KEY.key)
    answer_validator("get", "/v1/games/{id}/evidence", 200).validate(evidence)


def test_nobody_can_bind_a_key_that_they_do_not_hold(table):
    game, _, bo = table
    for fields in (
        {},
        {"signed": {"replaces": KEY.key}},
        {"signed": signed(bo, game, JOIN, OTHER)},
    ):
        refused(bo.post(f"{game}/join", {"entropy": ENTROPY, **fields}), 403, "forbidden")


def test_a_join_or_a_leave_counts_once(table):
    game, ada, _ = table
    leave = {"signed": signed(ada, game, {"type": "leave"})}
    assert (
        "POST /v1/games/ID/leave" in refused(ada.delete(f"{game}/join"), 403, "forbidden")["detail"]
    )
    ok(ada.post(f"{game}/leave", leave))
    ada.join(game, entropy=ENTROPY, signed=signed(ada, game, JOIN))
    refused(ada.post(f"{game}/leave", leave), 409, "stale")


def test_after_a_stand_in_leaves_only_the_first_key_may_join_again(table):
    game, ada, _ = table
    ok(ada.post(f"{game}/leave", {"signed": {"replaces": KEY.key}}))
    refused(ada.post(f"{game}/join", {"entropy": "other"}), 403, "forbidden")
    assert ada.join(game, entropy=ENTROPY, signed=signed(ada, game, JOIN))["seat_key"] == KEY.key


def test_the_commitment_is_signed_for_anyone_who_may_see_the_table(real_world, table):
    game, ada, bo = table
    answer = bo.see(f"{game}/commitment")
    answer_validator("get", "/v1/games/{id}/commitment", 200).validate(answer)
    assert (answer["name"], answer["you"], ada.see(f"{game}/commitment")["you"]) == ("bo", None, 0)
    assert [answer[field]["seq"] for field in ("receipt", "opened")] == [1, 2]
    assert is_signed("receipt", answer["receipt"])
    private = ada.create(private=True)
    ok(ada.delete(private))
    for route in ("commitment", "evidence"):
        refused(bo.get(f"{private}/{route}"), 404, "not_found")


def test_a_late_move_gets_one_note_which_a_dispute_and_the_evidence_show(real_world):
    game, (ada, bo) = real_world.seated(move_seconds=10)
    shown = ada.see(game)
    move = {**shown["legal"][-1], "step": 1}
    real_world.pass_time(10.5)
    real_world.work()
    real_world.pass_time(0.25)
    note = refused(ada.send(game, move), 409, "stale")["note"]
    assert is_signed("late", note)
    assert (note["seat"], note["step"], note["arrived"][-7:]) == (0, 1, "10.750Z")
    assert real_world.service.store.disputes.disputed_games(only_open=False) == []

    assert "note" not in refused(bo.send(game, move), 409, "stale")
    assert "note" not in refused(ada.send(game, {**move, "step": 99}), 409, "stale")
    ok(bo.send(game, bo.see(game)["legal"][-1]))
    assert "note" not in refused(bo.send(game, {**move, "step": 2}), 409, "stale")
    ok(bo.send(game, {"type": "resign"}))
    real_world.pass_time(1)
    assert refused(ada.send(game, move), 409, "not_running")["note"] == note

    filing = {"reason": "I moved.", "seq": shown["seq"] + 1}
    story = ok(ada.post(f"{game}/disputes", filing), 201)["story"]
    assert (story["arrived"][-7:], story["late"]) == ("10.500Z", [note])
    assert ada.see(f"{game}/evidence")["late"] == [note]
