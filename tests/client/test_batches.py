"""`Client.move_many`."""

import json
import threading

import httpx
import pytest

from roost.client import Client, Mismatch, Refused, Unreachable
from service.settings import Limits
from tests.client.in_process import InProcessTransport, player, started_game
from tests.lying.harness import Operator


def first_moves(turns):
    return [(turn, turn["legal"][0]) for turn in turns if not turn["result"]]


def with_games(transport, count):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    return ada, bob, [started_game(ada, bob, max_turns=4) for _ in range(count)]


def test_games_are_played_to_their_ends_with_evidence_that_verifies(real_world, tmp_path):
    operator = Operator(real_world, tmp_path)
    ada, bob = operator.player("ada"), operator.player("bob")
    games = [started_game(ada, bob, max_turns=4) for _ in range(3)]
    turns, ended = {ada: [], bob: []}, []
    for client in [ada, bob] * 20:
        answers, turns[client] = client.move_many(first_moves(turns[client]))
        assert all(answer["receipt"] == client.receipts[answer["id"]] for answer in answers)
        ended += [turn["id"] for turn in turns[client] if turn["result"]]
    assert sorted(ended) == sorted(games * 2)
    for game in games:
        verdict = operator.verify(operator.publish(game), "--receipt", ada.record_file(game))
        assert verdict.status == 0
        assert "Caution" not in verdict.text


def test_a_turn_is_given_once_and_again_if_its_move_is_refused(transport):
    ada, _, _ = with_games(transport, 2)
    one, other = ada.move_many().turns
    assert ada.move_many().turns == []
    (refusal, answer), turns = ada.move_many([(one, {"type": "defend"}), *first_moves([other])])
    assert (type(refusal), refusal.code, answer["id"]) == (Refused, "illegal_move", other["id"])
    assert [turn["id"] for turn in turns] == [one["id"]]


def test_a_stale_move_does_not_bring_the_newer_turn_again(transport):
    ada, bob, [game] = with_games(transport, 1)
    [old] = ada.move_many().turns
    for client in (ada, bob):
        shown = client.game(game)
        client.move(shown, {"type": "discard", "card": shown["view"]["hand"][0]})
    assert [turn["step"] for turn in ada.move_many().turns] == [3]
    [refusal], turns = ada.move_many(first_moves([old]))
    assert (refusal.code, turns) == ("stale", [])


def test_lost_answers_lose_no_turn_and_repeat_no_move(transport):
    ada, bob, games = with_games(transport, 2)
    transport.lossy = True
    answers = ada.move_many(first_moves(ada.move_many().turns)).answers
    assert [turn["seq"] for turn in bob.move_many().turns] == [it["seq"] for it in answers]
    assert len(answers) == len(games)


def test_a_move_too_large_for_a_batch_is_refused_alone(transport):
    ada, _, _ = with_games(transport, 2)
    one, other = ada.move_many().turns
    huge = {**one["legal"][0], "remark": "x" * 70_000}
    refusal, answer = ada.move_many([(one, huge), *first_moves([other])]).answers
    assert (refusal.code, answer["step"]) == ("too_large", 2)


def test_more_moves_than_fit_in_a_request_are_sent_in_several(transport, monkeypatch):
    monkeypatch.setattr("roost.client._batches._MOST_COMMANDS", 2)
    ada, _, games = with_games(transport, 5)
    turns = ada.move_many().turns
    answers, turns = ada.move_many([(turn, {"type": "resign"}) for turn in turns])
    assert [it["id"] for it in answers] == [it["id"] for it in turns] == sorted(games)


def test_only_the_moves_over_a_limit_are_sent_again(real_world, monkeypatch):
    ada, _, _ = with_games(InProcessTransport(real_world), 3)
    limited = InProcessTransport(real_world.node(limits=Limits(token_requests=3)))
    client = Client("http://roost.test", ada.token, transport=limited)
    monkeypatch.setattr(client._connection._closed, "wait", real_world.clock.advance)
    answers, turns = client.move_many(first_moves(ada.move_many().turns))
    batches = [json.loads(it.content) for it in limited.sent if it.method == "POST"]
    assert [len(batch["commands"]) for batch in batches] == [3, 1]
    assert ([answer["step"] for answer in answers], turns) == ([2, 2, 2], [])


def test_a_swapped_move_is_a_mismatch_and_the_other_receipts_are_kept(real_world, tmp_path):
    operator = Operator(real_world, tmp_path)
    ada, bob = operator.player("ada"), operator.player("bob")
    swapped, honest = sorted(started_game(ada, bob) for _ in range(2))
    turns = ada.move_many().turns

    def swap(body, serve):
        override = {"replaces": turns[0]["seat_key"]}
        body["commands"][0]["command"] = {"type": "resign", "signed": override}
        return serve(body)

    operator.lie_once("/v1/commands", swap)
    with pytest.raises(Mismatch) as caught:
        ada.move_many(first_moves(turns))
    assert caught.value.game_id == swapped
    assert ada.receipts[honest]["seq"] == bob.game(honest)["seq"]


@pytest.mark.parametrize(
    "changed",
    [
        {"results": None},
        {"results": [{}]},
        {"results": [{"problem": 3}]},
        {"results": [{"answer": {}}]},
        {"turns": [{}]},
        {"turns": [3]},
        {"unknown": None},
    ],
    ids=json.dumps,
)
def test_a_malformed_answer_gets_a_clear_error(changed):
    answer = {"results": [], "turns": [], "unknown": [], **changed}
    server = httpx.MockTransport(lambda _: httpx.Response(200, json=answer))
    with pytest.raises(Unreachable, match="makes no sense"):
        Client("http://roost.test", transport=server).move_many()


def test_receipts_are_kept_though_the_retry_of_another_move_fails(real_world, tmp_path):
    operator = Operator(real_world, tmp_path)
    ada, bob = operator.player("ada"), operator.player("bob")
    made, _ = sorted(started_game(ada, bob) for _ in range(2))
    turns = ada.move_many().turns

    def refuse_the_last_and_then_all(body, serve):
        banned = {"code": "unauthorized", "detail": "banned"}
        operator.lie_once("/v1/commands", lambda *_: httpx.Response(401, json=banned))
        answer = serve({"commands": body["commands"][:1]})
        answer["results"].append({"problem": {"status": 503, "code": "unavailable", "detail": ""}})
        return answer

    operator.lie_once("/v1/commands", refuse_the_last_and_then_all)
    with pytest.raises(Refused, match="banned"):
        ada.move_many(first_moves(turns))
    assert ada.receipts[made]["seq"] == bob.game(made)["seq"]


def test_a_server_that_takes_no_batches_gives_the_same_turns(real_world):
    class Older(InProcessTransport):
        def handle_request(self, request):
            if request.url.path == "/v1/commands":
                request = httpx.Request("POST", "http://roost.test/v1/none")
            return super().handle_request(request)

    ada, bob, games = with_games(Older(real_world), 2)
    moves = first_moves(ada.move_many().turns)
    assert (len(moves), ada.move_many().turns) == (2, [])
    assert [answer["step"] for answer in ada.move_many(moves).answers] == [2, 2]
    bob.resign(games[0])
    assert [turn["id"] for turn in ada.move_many().turns] == games[:1]


def test_a_waiting_request_is_answered_when_a_turn_comes(serve):
    with Client(serve.url) as ada, Client(serve.url) as bob:
        ada.register("waiting-ada")
        bob.register("waiting-bob")
        game = started_game(ada, bob)
        assert bob.move_many(wait=0.1).turns == []
        mover = threading.Timer(0.3, ada.move_many, [first_moves(ada.move_many().turns)])
        mover.start()
        assert [turn["id"] for turn in bob.move_many(wait=30).turns] == [game]
        mover.join()
