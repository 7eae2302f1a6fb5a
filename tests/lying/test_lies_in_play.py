"""Lies about what players did in a running game. Each is stopped at once, or proved afterwards."""

import json

import pytest

from roost.client import Mismatch
from roost.evidence.protocol.signatures import Signer


def discard(client, game, which=-1):
    snapshot = client.game(game)
    return client.move(snapshot, snapshot["legal"][which])


def swapped(body, legal):
    """Another move, in the one way in which the log can take it: as an unsigned override."""
    other = next(move for move in legal if not move.items() <= body.items())
    return {**other, "step": body["step"], "signed": {"replaces": body["signed"]["key"]}}


def test_an_honest_game_is_proved_whole(operator, ada, bob, game):
    discard(ada, game)
    bob.resign(game)
    records = ["--receipt", ada.record_file(game), "--receipt", bob.record_file(game)]
    replay = operator.publish(game)
    assert operator.verify(replay, *records).status == 0
    report = json.loads(operator.verify(replay, *records, "--json").text)
    assert (report["signed"], report["cautions"], report["ignored"]) == (4, [], [])
    assert json.loads(ada.pins_file.read_text())["keys"] == [operator.signer.key]


def show_it_plainly(answer, move):
    return answer


def show_the_move_that_was_sent(answer, move):
    answer["events"][0]["data"]["move"] = move
    return answer


def withhold_the_salt(answer, move):
    return show_the_move_that_was_sent(answer, move) | {"salts": [None] * len(answer["salts"])}


def answer_as_the_first_release(answer, move):
    del answer["opened"], answer["salts"], answer["prev"], answer["seat_key"]
    return show_the_move_that_was_sent(answer, move)


@pytest.mark.parametrize(
    ("disguise", "problem"),
    [
        (show_it_plainly, "you sent .* but event"),
        (show_the_move_that_was_sent, "is not what its hash stands for"),
        (withhold_the_salt, "does not cover the events"),
        (answer_as_the_first_release, "no receipt that can be opened"),
    ],
)
def test_a_swapped_move_is_stopped_at_once(operator, ada, bob, game, disguise, problem):
    snapshot = ada.game(game)
    move = snapshot["legal"][-1]
    operator.lie_once(
        "/commands", lambda body, serve: disguise(serve(swapped(body, snapshot["legal"])), move)
    )
    with pytest.raises(Mismatch, match=problem) as caught:
        ada.move(snapshot, move)
    assert json.loads(caught.value.path.read_text())["sent"]["command"] == move
    bob.resign(game)
    assert operator.verify(operator.publish(game), "--receipt", ada.record_file(game)).status == 1


def test_a_saved_mismatch_makes_an_old_record_show_a_swap(operator, ada, bob, game):
    snapshot = ada.game(game)
    operator.lie_once("/commands", lambda body, serve: serve(swapped(body, snapshot["legal"])))
    with pytest.raises(Mismatch) as caught:
        ada.move(snapshot, snapshot["legal"][-1])
    bob.resign(game)
    record = ada.record_file(game)
    old_lines = [line for line in record.read_text().splitlines() if '"code"' not in line]
    record.write_text("\n".join(old_lines))
    files = [operator.publish(game), "--receipt", record]
    assert "sound, with 1 caution" in operator.verify(*files).text
    assert operator.verify(*files, "--receipt", caught.value.path).status == 1


def answer_one_move_and_log_another(operator, game, legal, disguise=lambda answer: answer):
    def lie(body, serve):
        go_back = operator.bookmark(game)
        answer = serve(body)
        go_back()
        operator.log(game)
        serve(swapped(body, legal))
        return disguise(answer)

    operator.lie_once("/commands", lie)


def test_a_swap_behind_a_true_receipt_is_proved_by_that_receipt(operator, ada, bob, game):
    answer_one_move_and_log_another(operator, game, ada.game(game)["legal"])
    receipt = discard(ada, game)["opened"]
    bob.resign(game)
    (operator.folder / "receipt").write_text(json.dumps(receipt))
    assert operator.verify(operator.publish(game), "--receipt", operator.folder / "receipt")[0] == 1


def test_a_receipt_by_a_key_that_could_be_disowned_is_refused(operator, ada, game):
    def sign_again(answer):
        for field in ("receipt", "opened"):
            answer[field] = Signer(bytes(32)).receipt(
                game, answer[field]["seq"], answer[field]["hash"]
            )
        return answer

    answer_one_move_and_log_another(operator, game, ada.game(game)["legal"], sign_again)
    with pytest.raises(Mismatch, match="not a pinned key"):
        discard(ada, game)


def test_a_made_up_resignation_is_plain_to_anyone(operator, game):
    operator.append(game, lambda referee: referee.resign(0))
    verdict = operator.verify(operator.publish(game))
    assert verdict.status == 1
    assert "resign" in verdict.text


def test_a_resignation_from_another_game_cannot_be_used_again(operator, ada, bob, game):
    other = ada.create_game("piou-piou", [{}, {}], first_seat=0)["id"]
    ada.join(other), bob.join(other)
    signed = operator.log(other).signed[ada.resign(other)["events"][0]["seq"]]
    operator.append(game, lambda referee: referee.resign(0), signed)
    assert operator.verify(operator.publish(game)).status == 1


def test_an_old_move_cannot_be_played_again(operator, ada, bob, game):
    while True:  # until ada could discard the same card twice running
        first = discard(ada, game)["events"][0]
        discard(bob, game)
        if first["data"]["move"] in ada.game(game)["legal"]:
            break
    signed = operator.log(game).signed[first["seq"]]
    operator.append(game, lambda referee: referee.move(0, first["data"]["move"]), signed)
    bob.resign(game)
    assert operator.verify(operator.publish(game)).status == 1


def test_a_resignation_by_a_made_up_device_is_never_called_proved(operator, ada, game):
    snapshot = ada.game(game)
    operator.world.http.post(
        f"/v1/games/{game}/commands",
        json={"type": "resign", "signed": {"replaces": snapshot["seat_key"]}},
        headers={"Authorization": f"Bearer {ada.token}"},
    ).raise_for_status()
    replay = operator.publish(game)
    assert "Caution" in operator.verify(replay).text
    status, text = operator.verify(replay, "--receipt", ada.record_file(game), "--strict")
    assert (status, "ada did not send this resignation" in text) == (1, True)


def test_withholding_the_evidence_does_not_hide_a_resignation(operator, ada, game):
    operator.append(game, lambda referee: referee.resign(0))
    replay = operator.publish(game, with_evidence=False)
    assert "Caution" in operator.verify(replay).text
    status, text = operator.verify(replay, "--receipt", ada.record_file(game), "--strict")
    assert (status, "ada did not send this resignation" in text) == (1, True)


def test_two_histories_are_proved_by_both_files_or_by_one_players_record(operator, ada, bob, game):
    go_back = operator.bookmark(game)
    bob.resign(game)
    shown_to_bob = operator.publish(game, "bob-saw")
    go_back()
    operator.log(game)
    ada.resign(game)
    shown_to_ada = operator.publish(game, "ada-saw")
    assert [operator.verify(file).status for file in (shown_to_ada, shown_to_bob)] == [0, 0]
    assert operator.verify(shown_to_ada, shown_to_bob).status == 1
    assert operator.verify(shown_to_ada, "--receipt", bob.record_file(game)).status == 1


def test_a_signature_from_one_history_does_not_fit_another(operator, ada, bob, game):
    go_back = operator.bookmark(game)
    discard(ada, game)
    signed = operator.log(game).signed[bob.resign(game)["events"][0]["seq"]]
    go_back()
    operator.log(game)
    operator.world.clock.advance(1)
    discard(ada, game)
    operator.append(game, lambda referee: referee.resign(1), signed)
    assert operator.verify(operator.publish(game)).status == 1
