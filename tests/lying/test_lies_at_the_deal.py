"""Lies that would let the operator choose the deal."""

import pytest

from roost.client import Mismatch, Refused
from tests.lying.harness import refusal

PROVED = "nobody picked the deal against this seat"


def note_entropy(operator, sent, lie=lambda body, serve: serve(body)):
    """Add the entropy of each later join to `sent`. `lie` answers the first."""

    def note(body, serve):
        sent.append(body["entropy"])
        note_entropy(operator, sent)
        return lie(body, serve)

    operator.lie_once("/join", note)


def verdict_of(operator, ada, table, *options):
    ada.resign(table)
    return operator.verify(operator.publish(table), "--receipt", ada.record_file(table), *options)


@pytest.mark.parametrize("instead", [{}, {"entropy": "picked"}], ids=["dropped", "replaced"])
def test_entropy_that_is_not_logged_stops_the_join(operator, ada, table, instead):
    operator.lie_once("/join", lambda body, serve: serve(instead))
    with pytest.raises(Mismatch, match="you sent the entropy"):
        ada.join(table)


def test_a_key_that_is_stripped_from_the_entropy_stops_the_join(operator, ada, table):
    operator.lie_once("/join", lambda body, serve: serve({"entropy": body["entropy"][-32:]}))
    with pytest.raises(Mismatch, match="you sent the entropy"):
        ada.join(table)


def test_a_seed_picked_after_the_entropy_stops_the_join(operator, ada, bob, table):
    def lie(body, serve):
        operator.reseed(table)
        return serve({"entropy": body["entropy"][-32:]})

    operator.lie_once("/join", lie)
    with pytest.raises(Mismatch, match="commitment changed"):
        ada.join(table)
    bob.join(table)
    bob.resign(table)
    assert operator.verify(operator.publish(table), "--receipt", ada.record_file(table)).status == 1


def test_refusing_a_join_gains_no_new_seed(operator, ada, table):
    operator.lie_once("/join", refusal(409, "seat_taken"))
    with pytest.raises(Refused):
        ada.join(table)
    operator.reseed(table)
    with pytest.raises(Mismatch, match="commitment changed"):
        operator.device_of(ada, "ada").join(table)


@pytest.mark.parametrize(
    "options", [{}, {"sign": False}, {"entropy": "hens"}, {"entropy": "hens", "sign": True}]
)
def test_no_entropy_is_sent_twice(operator, ada, table, options):
    sent = []
    note_entropy(operator, sent, refusal(409, "stale"))
    ada.join(table, **options)
    ada.leave(table)
    operator.device_of(ada, "ada").join(table, **options)
    assert len(set(sent)) == len(sent) == 3
    assert (sent[0] == "hens") == (options == {"entropy": "hens"})


def test_a_stale_join_is_a_caution_and_proves_nothing(operator, ada, bob, table):
    def let_bob_in_first(body, serve):
        bob.join(table)
        return refusal(409, "stale")()

    operator.lie_once("/join", let_bob_in_first)
    ada.join(table)
    status, text = verdict_of(operator, ada, table)
    assert (status, "several draws of entropy" in text, PROVED in text) == (0, True, False)


def test_the_last_to_join_has_proof_by_her_record_even_if_she_repeats(operator, ada, bob, table):
    bob.join(table)
    operator.lie_once("/join", refusal(503, "unavailable"))
    ada.join(table), ada.join(table)
    status, text = verdict_of(operator, ada, table, "--strict")
    assert (status, PROVED in text) == (0, True)
    assert PROVED not in operator.verify(operator.publish(table)).text


@pytest.mark.parametrize(("home", "cautions"), [(None, 0), ("ada", 1), ("phone", 1)])
def test_two_joins_at_once_are_no_mismatch(operator, ada, bob, table, home, cautions):
    def let_the_other_come_first(body, serve):
        (operator.device_of(ada, home) if home else ada).join(table)
        return serve(body)

    operator.lie_once("/join", let_the_other_come_first)
    assert ada.join(table)["you"] == 0
    bob.join(table)
    status, text = verdict_of(operator, ada, table)
    assert (status, text.count("Caution")) == (0, cautions)


def test_leaving_and_joining_again_is_no_caution_and_no_proof(operator, ada, bob, table):
    ada.join(table), ada.leave(table), bob.join(table), ada.join(table)
    status, text = verdict_of(operator, ada, table, "--strict")
    assert (status, PROVED in text) == (0, False)


def test_no_entropy_is_sent_for_a_commitment_that_is_not_signed(operator, ada, table):
    def lie(body, serve):
        answer = serve(body)
        answer["events"][0]["data"]["commitment"] = "0" * 64
        return answer

    operator.lie_once("/commitment", lie)
    with pytest.raises(Mismatch, match="event 1 is not what its hash stands for"):
        ada.join(table)
    assert operator.log(table).table.seq == 1


def test_a_known_server_cannot_pass_for_the_first_release(operator, ada, game):
    table = ada.create_game("piou-piou", [{}, {}])["id"]
    operator.lie_once("/commitment", refusal(404, "not_found"))
    operator.lie_once(table, lambda body, serve: {"id": table})
    with pytest.raises(Mismatch, match="gives no commitment"):
        ada.join(table)


def test_a_player_who_is_seated_before_they_ask_is_told(operator, ada, bob, table, caplog):
    operator.append(table, lambda referee: referee.join("ada"))
    ada.join(table)
    assert "with other entropy" in caplog.text
    bob.join(table)
    status, text = verdict_of(operator, ada, table, "--strict")
    assert (status, "ada did not send this entropy" in text) == (1, True)


@pytest.mark.parametrize("as_an_override", [False, True])
def test_a_reseating_is_plain_to_anyone(operator, ada, bob, table, as_an_override):
    seat_key = ada.join(table)["seat_key"]
    if as_an_override:
        operator.world.http.post(
            f"/v1/games/{table}/leave",
            json={"signed": {"replaces": seat_key}},
            headers={"Authorization": f"Bearer {ada.token}"},
        ).raise_for_status()
    else:
        operator.append(table, lambda referee: referee.unseat(0))
    operator.append(table, lambda referee: referee.join("ada", entropy="picked"))
    bob.join(table)
    bob.resign(table)
    assert operator.verify(operator.publish(table)).status == 1


def test_an_old_join_cannot_be_used_again(operator, ada, bob, table):
    first = ada.join(table, entropy="first", sign=True)["events"][-1]
    ada.leave(table)
    signed, entropy = operator.log(table).signed[first["seq"]], first["data"]["entropy"]
    operator.append(table, lambda referee: referee.join("ada", entropy=entropy), signed)
    bob.join(table)
    bob.resign(table)
    assert operator.verify(operator.publish(table)).status == 1


def test_the_operator_cannot_choose_a_players_seat(operator, ada, bob, table):
    """The order of the seats' entropy changes the deal."""
    go_back = operator.bookmark(table)
    joined = ada.join(table)["events"][-1]
    signed, entropy = operator.log(table).signed[joined["seq"]], joined["data"]["entropy"]
    go_back()
    operator.append(table, lambda referee: referee.join("ada", 1, entropy), signed)
    bob.join(table)
    bob.resign(table)
    assert operator.verify(operator.publish(table)).status == 1
