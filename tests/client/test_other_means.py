"""A seat that takes unsigned commands costs a program that moves with the client no proof."""

import pytest

from roost.client import Client
from tests.client.in_process import player
from tests.lying.harness import Operator


@pytest.fixture
def operator(real_world, tmp_path):
    return Operator(real_world, tmp_path)


@pytest.fixture
def ada(operator):
    """A client with no `home`, as any program for release 1.0 has."""
    return player(operator, "ada")


@pytest.fixture
def bob(operator):
    return player(operator, "bob")


def start(ada, bob, **options):
    game = ada.create_game("piou-piou", [{}, {}], first_seat=0)["id"]
    ada.join(game, **options)
    bob.join(game, sign=False)
    return game


def discard(client, game):
    snapshot = client.game(game)
    client.move(snapshot, snapshot["legal"][-1])


def post_resignation(operator, client, game, **fields):
    headers = {"Authorization": f"Bearer {client.token}"}
    body = {"type": "resign", **fields}
    return operator.world.http.post(f"/v1/games/{game}/commands", json=body, headers=headers)


def verdict_on(operator, client, game):
    return operator.verify(operator.publish(game), "--receipt", client.record_file(game))


def test_one_move_makes_the_records_of_all_games_complete(operator, ada, bob):
    earlier, played = start(ada, bob), start(ada, bob)
    post_resignation(operator, ada, earlier).raise_for_status()
    status, text = verdict_on(operator, ada, earlier)
    assert (status, "is not signed by the seat's key" in text) == (0, True)
    discard(ada, played)
    later = start(ada, bob)
    for game in (played, later):
        post_resignation(operator, ada, game).raise_for_status()
    for game in (earlier, played, later):
        assert "ada did not send this resignation" in verdict_on(operator, ada, game).text


def test_a_move_by_a_later_run_makes_the_record_complete(operator, ada, bob):
    game = start(ada, bob)
    discard(Client(ada.url, ada.token, transport=operator), game)
    post_resignation(operator, ada, game).raise_for_status()
    assert "ada did not send this resignation" in verdict_on(operator, ada, game).text


def test_asking_for_a_batch_makes_the_records_complete(operator, ada, bob):
    ada.move_many()
    game = start(ada, bob)
    post_resignation(operator, ada, game).raise_for_status()
    assert "ada did not send this resignation" in verdict_on(operator, ada, game).text


def test_joining_again_with_other_entropy_accuses_nobody(operator, ada, bob, caplog):
    game = start(ada, bob, entropy="hens")
    ada.join(game, entropy="foxes")
    assert "with other entropy" in caplog.text
    post_resignation(operator, ada, game).raise_for_status()
    assert verdict_on(operator, ada, game).status == 0


def test_a_seat_that_was_asked_to_sign_refuses_unsigned_commands(operator, ada, bob, caplog):
    game = start(ada, bob, sign=True)
    assert post_resignation(operator, ada, game).status_code == 403
    override = {"replaces": ada.join(game)["seat_key"]}
    assert caplog.text == ""
    post_resignation(operator, ada, game, signed=override).raise_for_status()
    assert "ada did not send this resignation" in verdict_on(operator, ada, game).text


def test_a_wrong_signature_is_refused_by_a_seat_that_takes_none(operator, ada, bob):
    game = start(ada, bob)
    for signed in ({}, {"replaces": "0" * 64}):
        assert post_resignation(operator, ada, game, signed=signed).status_code == 403


def test_a_seat_that_was_taken_before_the_player_asked_is_still_proved(operator, ada, bob):
    game = ada.create_game("piou-piou", [{}, {}])["id"]
    operator.append(game, lambda referee: referee.join("ada"))
    ada.join(game)
    bob.join(game)
    bob.resign(game)
    assert "ada did not send this entropy" in verdict_on(operator, ada, game).text


@pytest.mark.parametrize("in_a_batch", [False, True])
def test_a_move_from_the_snapshot_of_a_seat_with_no_key_is_signed(operator, ada, bob, in_a_batch):
    game = start(ada, bob)
    restarted = Client(ada.url, ada.token, transport=operator)
    choice = bob.game(game), ada.game(game)["legal"][-1]
    if in_a_batch:
        restarted.move_many([choice])
    else:
        restarted.move(*choice)
    bob.resign(game)
    assert [it["statement"]["replaces"] for it in ada.evidence(game)["statements"]] == [None] * 2
    assert verdict_on(operator, ada, game).status == 0
