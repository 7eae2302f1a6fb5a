"""Signed replays, pinned keys and receipts."""

import pytest

from roost.evidence.protocol.signatures import is_signed
from roost.evidence.verifier.game import replay_of, verify
from tests.audit.forging import HOUSE, STRANGER, changed, golden, receipt_for, signed
from tests.audit.signature_vectors import vectors
from tests.domain.driver import GameDriver

REPLAY = golden("piou-piou-forfeit")


def details(report):
    assert not report["valid"]
    assert report["result"] is None
    return " / ".join(problem["detail"] for problem in report["problems"])


def test_a_replay_is_signed_only_if_its_audit_passes():
    replay = replay_of(changed(REPLAY["events"], (-1, "data", "winners"), [0]), HOUSE)
    assert (replay["key"], replay["signature"], verify(replay)["signer"]) == (
        None,
        None,
        "unsigned",
    )


def test_a_made_up_self_signed_replay_passes_only_while_the_signer_is_unchecked():
    replay = replay_of(REPLAY["events"], STRANGER)
    assert (verify(replay)["valid"], verify(replay)["signer"]) == (True, "unchecked")
    for keys in ([HOUSE.key], []):
        report = verify(replay, trusted_keys=keys)
        assert report["signer"] == "untrusted"
        assert STRANGER.key in details(report)


@pytest.mark.parametrize(
    ("change", "signer"),
    [
        ({"key": None, "signature": None}, "unsigned"),
        ({"key": STRANGER.key}, "bad_signature"),
        ({"key": None}, "bad_signature"),
        ({"key": ["a"]}, "bad_signature"),
        ({"signature": "0" * 128}, "bad_signature"),
        ({"signature": "00"}, "bad_signature"),
        ({"signature": REPLAY["signature"].upper()}, "bad_signature"),
        ({"id": "another"}, "bad_signature"),
        ({"note": "added later"}, "bad_signature"),
    ],
)
def test_a_sound_log_with_a_missing_or_broken_signature_is_not_sound(change, signer):
    report = verify({**REPLAY, **change}, trusted_keys={HOUSE.key})
    assert (report["valid"], report["signer"]) == (False, signer)


@pytest.mark.parametrize("change", [{"id": "another"}, {"game": "cluk-cluk"}])
def test_even_the_signer_cannot_put_another_label_on_a_log(change):
    assert "as in its log" in details(verify(signed(REPLAY, **change)))


def test_a_signature_for_one_purpose_is_none_for_another():
    assert is_signed("receipt", receipt_for(REPLAY, 2))
    assert not is_signed("replay", receipt_for(REPLAY, 2))


@pytest.mark.parametrize("vector", vectors(), ids=lambda vector: vector["name"])
def test_a_signature_fits_only_by_the_specified_rule(vector):
    assert is_signed("receipt", vector["receipt"]) == vector["fits"]


def test_receipts_for_any_seq_by_any_trusted_key_fit():
    receipts = [receipt_for(REPLAY, 1), receipt_for(REPLAY, len(REPLAY["events"]), STRANGER)]
    report = verify(REPLAY, receipts, [HOUSE.key, STRANGER.key])
    assert (report["valid"], report["receipts"]) == (True, 2)


def history(*moves):
    game = GameDriver("cluk-cluk", 3)
    for seat in moves:
        game.play(seat, "pass")
    game.ask("resign", 0)
    game.ask("resign", 1)
    return replay_of(game.events, HOUSE)


def test_a_receipt_exposes_a_log_rewritten_into_another_sound_one():
    true, rewritten = history(1, 2), history(2, 1)
    assert verify(rewritten, [receipt_for(true, 12)])["valid"]

    report = verify(rewritten, [receipt_for(true, 14)])

    assert report["problems"][0]["seq"] == 14
    assert "rewritten at or before this event" in details(report)


def test_a_receipt_exposes_a_log_cut_short_and_given_a_sound_ending():
    true, cut = history(0, 1, 2, 0, 1, 2), history()
    assert verify(cut)["valid"]
    assert "the log was cut short" in details(verify(cut, [receipt_for(true, 25)]))


@pytest.mark.parametrize(
    ("receipt", "words"),
    [
        (
            {**receipt_for(REPLAY, 3), "hash": "0" * 64},
            "proves nothing: its signature does not fit",
        ),
        (STRANGER.receipt(REPLAY["id"], 3, "0" * 64), "is not trusted"),
        (HOUSE.receipt(REPLAY["id"], 0, REPLAY["events"][-1]["hash"]), "proves nothing"),
        ({"seq": 3}, "a receipt is malformed"),
    ],
)
def test_a_receipt_that_the_service_did_not_sign_is_set_aside(receipt, words):
    report = verify(REPLAY, [receipt], [HOUSE.key])
    assert (report["valid"], report["receipts"]) == (True, 0)
    assert words in report["ignored"][0]


def test_a_receipt_from_another_game_blames_no_event():
    report = verify(REPLAY, [HOUSE.receipt("other", 3, "0" * 64)], [HOUSE.key])
    assert "is from another game, other" in details(report)
    assert (report["problems"][0]["seq"], report["replay_valid"]) == (None, True)
