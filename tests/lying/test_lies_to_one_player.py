"""False views, false refusals and a fast clock. Only the victim's record shows them."""

import json

import httpx
import pytest

from roost.client import Mismatch, Refused, _own_clock
from tests.lying.harness import refusal


def verdict_of(operator, client, game, *options):
    return operator.verify(operator.publish(game), "--receipt", client.record_file(game), *options)


def refuse_move(operator, client, snapshot, move, code):
    operator.lie_once("/commands", refusal(409, code))
    with pytest.raises(Refused, match=code):
        client.move(snapshot, move)


def without_a_move(snapshot):
    return {**snapshot, "legal": snapshot["legal"][1:]}


def with_no_cards(snapshot):
    return {**snapshot, "view": {**snapshot["view"], "hand": []}}


@pytest.mark.parametrize("acts", [False, True])
@pytest.mark.parametrize(
    ("alter", "words"),
    [(without_a_move, "false list of legal moves"), (with_no_cards, "false view of the table")],
)
def test_a_false_view_is_shown(operator, ada, bob, game, alter, words, acts):
    operator.lie_once(game, lambda body, serve: alter(serve(body)))
    snapshot = ada.game(game)
    if acts:
        ada.move(snapshot, snapshot["legal"][-1])
    bob.resign(game)
    status, text = verdict_of(operator, ada, game)
    assert (status, words in text) == (1, True)


def test_a_false_view_in_a_batch_is_shown(operator, ada, bob, game):
    def lie(body, serve):
        batch = serve(body)
        return {**batch, "turns": list(map(without_a_move, batch["turns"]))}

    operator.lie_once("/v1/commands", lie)
    ada.move_many()
    bob.resign(game)
    assert "false list of legal moves" in verdict_of(operator, ada, game).text


def test_a_false_view_under_a_made_up_hash_is_a_caution(operator, ada, bob, game):
    operator.lie_once(game, lambda body, serve: without_a_move(serve(body)) | {"hash": "0" * 64})
    ada.game(game)
    bob.resign(game)
    status, text = verdict_of(operator, ada, game)
    assert (status, "a view that is not from this log" in text) == (0, True)


@pytest.mark.parametrize("nonsense", [{"seq": "9"}, {"hash": None}, {"you": True}, {"step": []}])
def test_nonsense_in_a_snapshot_does_not_spoil_the_record(operator, ada, bob, game, nonsense):
    operator.lie_once(game, lambda body, serve: serve(body) | nonsense)
    ada.game(game)
    bob.resign(game)
    assert verdict_of(operator, ada, game).status == 0


@pytest.mark.parametrize("trick", [{"step": 1.0}, {"seq": "9"}])
def test_a_false_view_that_cannot_be_recorded_is_a_caution(operator, ada, bob, game, trick, caplog):
    def lie(body, serve):
        return httpx.Response(200, content=json.dumps(without_a_move(serve(body)) | trick))

    operator.lie_once(game, lie)
    ada.game(game)
    bob.resign(game)
    assert "is malformed" in caplog.text
    assert "a view that is not from this log" in verdict_of(operator, ada, game).text


@pytest.mark.parametrize("code", ["illegal_move", "not_your_turn"])
def test_a_legal_move_that_is_refused_is_shown(operator, ada, bob, game, code):
    snapshot = ada.game(game)
    refuse_move(operator, ada, snapshot, snapshot["legal"][0], code)
    ada.move(snapshot, snapshot["legal"][-1])
    bob.resign(game)
    status, text = verdict_of(operator, ada, game)
    assert (status, f"was refused as {code}" in text) == (1, True)


def test_a_legal_move_that_is_refused_in_a_batch_is_shown(operator, ada, bob, game):
    problem = {"status": 422, "code": "illegal_move", "detail": "No."}
    batch = {"results": [{"problem": problem}], "turns": [], "unknown": []}
    snapshot = ada.game(game)
    operator.lie_once("/v1/commands", lambda *_: batch)
    ada.move_many([(snapshot, snapshot["legal"][0])])
    bob.resign(game)
    assert "was refused as illegal_move" in verdict_of(operator, ada, game).text


@pytest.mark.parametrize("code", ["stale", "invalid", "rate_limited"])
def test_a_refusal_while_the_wait_stays_open_is_a_caution(operator, ada, bob, game, code):
    snapshot = ada.game(game)
    refuse_move(operator, ada, snapshot, snapshot["legal"][0], code)
    ada.move(snapshot, snapshot["legal"][-1])
    bob.resign(game)
    status, text = verdict_of(operator, ada, game)
    assert (status, "a legal move, and then another for the same step" in text) == (0, True)


def test_a_false_stale_before_a_timeout_is_a_caution(operator, ada, bob, game):
    snapshot = ada.game(game)
    refuse_move(operator, ada, snapshot, snapshot["legal"][0], "stale")
    time_out(operator)
    bob.resign(game)
    assert "refused as too late with no late note" in verdict_of(operator, ada, game).text


def test_a_key_that_vanishes_is_spoken_of(operator, ada, game, caplog):
    operator.lie_once(game, lambda body, serve: serve(body) | {"seat_key": None})
    ada.game(game)
    assert "had a key, and the server now says that it has none" in caplog.text


def test_a_key_that_vanishes_between_two_runs_is_spoken_of(operator, ada, game, caplog):
    snapshot = ada.game(game)
    ada.move(snapshot, snapshot["legal"][-1])
    operator.lie_once(game, lambda body, serve: serve(body) | {"seat_key": None})
    operator.device_of(ada, "ada").game(game)
    assert "had a key" in caplog.text


def time_out(operator):
    operator.world.pass_time(61)
    operator.world.work()


def test_a_timeout_in_no_time_is_noticed(operator, ada, bob, game, caplog):
    time_out(operator)
    ada.game(game)
    assert "the clock moved for you too soon: your timeouts take 60 s" in caplog.text
    bob.resign(game)
    status, text = verdict_of(operator, ada, game)
    assert (status, "too soon: 1 timeout of 60 s" in text) == (0, True)
    assert verdict_of(operator, ada, game, "--strict").status == 1


def test_a_forfeit_in_no_time_is_noticed_though_the_time_is_hidden(operator, ada, bob, game):
    began = ada.game(game)["now"]
    while not (snapshot := bob.game(game))["result"]:
        if snapshot["legal"]:
            bob.move(snapshot, snapshot["default_move"])
        else:
            time_out(operator)
    operator.lie_once(game, lambda body, serve: serve(body) | {"now": began})
    ada.game(game)
    assert "too soon: 3 timeouts of 60 s" in verdict_of(operator, ada, game).text


@pytest.mark.parametrize(
    "advances",
    [(61, 61), (0, 61), (61, -3600)],
    ids=["a slow player", "a suspended laptop", "a wall clock that is set back"],
)
def test_a_timeout_that_was_due_raises_no_alarm(
    operator, ada, bob, table, advances, monkeypatch, caplog
):
    readings = [0, 0]
    monkeypatch.setattr(_own_clock, "_CLOCKS", [lambda: readings[0], lambda: readings[1]])
    ada.join(table), bob.join(table)
    time_out(operator)
    readings[:] = advances
    ada.game(table)
    bob.resign(table)
    assert (verdict_of(operator, ada, table, "--strict").status, caplog.text) == (0, "")


def test_an_outage_or_a_jump_of_the_servers_clock_raises_no_alarm(operator, ada, bob, game, caplog):
    operator.world.go_down(600)
    operator.world.work()
    snapshot = ada.game(game)
    ada.move(snapshot, snapshot["legal"][-1])
    bob.resign(game)
    assert (verdict_of(operator, ada, game, "--strict").status, caplog.text) == (0, "")


def test_a_restore_that_loses_another_seats_move_raises_no_alarm(operator, ada, bob, game, caplog):
    snapshot = ada.game(game)
    ada.move(snapshot, snapshot["default_move"])
    go_back, turn = operator.bookmark(game), bob.game(game)
    bob.move(turn, turn["default_move"])
    lost = ada.game(game)
    go_back()
    operator.log(game)
    with pytest.raises(Refused, match="stale"):
        ada.move(lost, lost["legal"][0])
    operator.world.clock.advance(1)
    bob.move(turn, turn["default_move"])
    ada.move(ada.game(game), lost["legal"][-1])
    ada.resign(game)
    assert verdict_of(operator, ada, game, "--strict").status == 0
    assert "too soon" not in caplog.text


def test_true_refusals_and_a_changed_snapshot_raise_no_alarm(operator, ada, bob, game):
    snapshot = ada.game(game)
    move = snapshot["legal"].pop()
    for mover, wrong in (
        (ada, {"type": "defend"}),
        (ada, {**move, "colour": "red"}),
        (ada, {**snapshot["legal"][0], "expected_seq": 1}),
        (bob, snapshot["legal"][0]),
    ):
        with pytest.raises(Refused):
            mover.move(snapshot, wrong)
    ada.move(snapshot, move)
    for again in (move, snapshot["legal"][0], move):
        with pytest.raises(Refused, match="stale"):
            ada.move(snapshot, again)
    bob.resign(game)
    records = ["--receipt", bob.record_file(game), "--strict"]
    assert verdict_of(operator, ada, game, *records).status == 0


def test_an_honest_race_in_batches_raises_no_alarm(operator, ada, bob):
    game = ada.create_game("cluk-cluk", [{}, {}])["id"]
    ada.join(game), bob.join(game)
    codes = set()
    for _ in range(25):
        turns = [(player, player.game(game)) for player in (ada, bob)]
        for (player, turn), pick in zip(turns, (-1, 0), strict=True):
            moves = [(turn, turn["legal"][pick])] * 2 if turn["legal"] else []
            codes |= {it.code for it in player.move_many(moves).answers if isinstance(it, Refused)}
    if not ada.game(game)["result"]:
        ada.resign(game)
    assert codes >= {"stale", "not_your_turn"}
    records = ["--receipt", bob.record_file(game), "--strict"]
    assert verdict_of(operator, ada, game, *records).status == 0


def test_a_race_between_two_devices_of_one_player_is_sound(operator, ada, bob):
    game = ada.create_game("cluk-cluk", [{}, {}])["id"]
    ada.join(game), bob.join(game)
    snapshot, other = ada.game(game), operator.device_of(ada, "other")
    other.move(snapshot, snapshot["default_move"])
    for move in (snapshot["legal"][0], snapshot["default_move"]):
        with pytest.raises(Refused, match="not_your_turn"):
            ada.move(snapshot, move)
    bob.resign(game)
    for others in ([], ["--receipt", other.record_file(game)]):
        assert verdict_of(operator, ada, game, *others).status == 0


@pytest.mark.parametrize("entropy", [None, "lucky"])
def test_joining_again_sends_no_new_draw_and_starts_no_clock(
    operator, ada, bob, table, entropy, monkeypatch, caplog
):
    now = [0]
    monkeypatch.setattr(_own_clock, "_CLOCKS", [lambda: now[0]])
    ada.join(table, entropy=entropy), bob.join(table)
    time_out(operator)
    now[0], restarted = 61, operator.device_of(ada, "ada")
    restarted.join(table, entropy=entropy), restarted.resign(table)

    lines = map(json.loads, ada.record_file(table).read_text().splitlines())
    commands = [line["sent"]["command"] for line in lines if "sent" in line]
    assert len({it["entropy"] for it in commands if it["type"] == "join"}) == 1
    assert (verdict_of(operator, ada, table, "--strict").status, caplog.text) == (0, "")


def test_leaving_and_joining_with_no_key_raises_no_alarm(operator, ada, bob, table, caplog):
    ada.join(table), ada.join(table), ada.leave(table)
    bob.join(table, seat=1), ada.join(table, sign=False), bob.resign(table)
    assert ("several draws" in verdict_of(operator, ada, table).text, caplog.text) == (False, "")


@pytest.mark.parametrize("digits", ["deadbeef", "00000000"])
def test_no_digit_of_the_entropy_can_be_changed(operator, ada, table, digits):
    def lie(body, serve):
        picked = body["entropy"][:-32] + digits + body["entropy"][-24:]
        operator.append(table, lambda referee: referee.join("ada", None, picked))
        return serve(body)

    operator.lie_once("/join", lie)
    with pytest.raises(Mismatch):
        ada.join(table)


def test_the_refusal_of_a_whole_batch_is_recorded(operator, ada, game):
    snapshot = ada.game(game)
    operator.lie_once("/v1/commands", refusal(403, "forbidden"))
    with pytest.raises(Refused):
        ada.move_many([(snapshot, snapshot["legal"][0])])
    assert json.loads(ada.record_file(game).read_text().splitlines()[-1])["code"] == "forbidden"


def test_every_new_line_is_one_that_release_1_1_skips(operator, ada, bob, table):
    """Its verifier refuses any other line, and a record that has only lines that it skips."""
    ada.join(table)
    body, token = {"entropy": "by hand"}, {"Authorization": f"Bearer {bob.token}"}
    operator.world.http.post(f"/v1/games/{table}/join", json=body, headers=token)
    snapshot = ada.game(table)
    refuse_move(operator, ada, snapshot, snapshot["legal"][0], "stale")
    time_out(operator)
    ada.game(table), bob.game(table)
    assert not bob.record_file(table).exists()
    bob.resign(table)
    assert bob.record_file(table).read_text().startswith('{"code":"shown"')
    lines = list(map(json.loads, ada.record_file(table).read_text().splitlines()))
    others = [line for line in lines if line.keys().isdisjoint({"sent", "receipt", "note"})]
    assert [line["code"] for line in others] == ["shown", "stale", "timed"]


def test_a_code_that_cannot_be_encoded_is_still_recorded(operator, ada, bob, game):
    snapshot, content = ada.game(game), b'{"code": "\\ud800", "detail": "No."}'
    operator.lie_once("/commands", lambda *_: httpx.Response(409, content=content))
    with pytest.raises(Refused):
        ada.move(snapshot, snapshot["legal"][0])
    ada.move(snapshot, snapshot["legal"][-1])
    bob.resign(game)
    assert "sound, with 1 caution" in verdict_of(operator, ada, game).text
