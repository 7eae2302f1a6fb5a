"""Lies that would let the operator choose the deal."""

import httpx
import pytest

from roost.client import Client, Mismatch, Refused


def refusal(status, code):
    return lambda *_: httpx.Response(status, json={"code": code, "detail": "No."})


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


def test_refusing_a_join_gains_no_new_entropy_and_no_new_seed(operator, ada, table):
    sent = []

    def refuse(body, serve):
        sent.append(body["entropy"])
        return refusal(409, "seat_taken")()

    for _ in range(2):
        operator.lie_once("/join", refuse)
        with pytest.raises(Refused):
            ada.join(table)
    assert sent[0] == sent[1]
    operator.reseed(table)
    restarted = Client(ada.url, ada.token, transport=operator, home=operator.folder / "ada")
    with pytest.raises(Mismatch, match="commitment changed"):
        restarted.join(table)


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
    bob.resign(table)
    assert operator.verify(operator.publish(table), "--receipt", ada.record_file(table)).status == 1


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
