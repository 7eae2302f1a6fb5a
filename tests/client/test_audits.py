"""The client's methods for replays, audits and disputes."""

import json

from roost.client import shapes
from tests.client.in_process import has_shape, player, started_game
from tests.support.processes import roost


def test_every_route_has_a_method_and_every_answer_its_type(transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    game = started_game(ada, bob)
    bob.resign(game)
    assert has_shape(ada.public_keys()[0], shapes.PublicKey)
    assert has_shape(ada.verify(ada.replay(game)), shapes.Report)
    assert [s["statement"]["name"] for s in ada.evidence(game)["statements"]] == [
        "ada",
        "bob",
        "bob",
    ]
    assert has_shape(ada.dispute(game, "Too easy.", seq=2), shapes.Dispute)
    assert [dispute["seq"] for dispute in bob.disputes(game)] == [2]
    assert transport.routes_not_called("audits") == set()


def test_roost_verify_reads_the_receipts(transport, tmp_path):
    ada = player(transport, "ada", receipt_file=tmp_path / "receipts.jsonl")
    game = started_game(ada, player(transport, "bob"))
    snapshot = ada.game(game)
    ada.move(snapshot, snapshot["legal"][-1])
    assert ada.resign(game)["receipt"] == ada.receipts[game]
    (tmp_path / "game.json").write_text(json.dumps(ada.replay(game)))
    audit = roost("verify", "game.json", "--receipt", "receipts.jsonl", "--json", cwd=tmp_path)
    assert (audit.returncode, json.loads(audit.stdout)["receipts"]) == (0, 3)
