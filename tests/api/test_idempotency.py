from redis.exceptions import ConnectionError as LostConnection

from service.storage.redis.connection import Server
from tests.support.api import ok, play_on, refused

TABLE = {"game": "piou-piou", "seats": [{}, {}]}


def timeless(answer, status=200):
    return {**ok(answer, status), "now": None}


def test_a_repeated_command_gets_its_first_answer_after_later_turns_the_end_and_a_restart(world):
    game, (ada, bo) = world.seated(max_turns=4)
    move = {**ada.see(game)["legal"][-1], "step": 1}
    first = timeless(ada.send(game, move, key="k"))
    for moves in (0, 2, 100):
        seq = play_on(game, [ada, bo], moves)["seq"]
        world.pass_time(10)
        assert timeless(ada.send(game, dict(reversed(move.items())), key="k")) == first
        assert timeless(ada.through(world.node().http).send(game, move, key="k")) == first
        assert ada.see(game)["seq"] == seq


def test_the_same_key_with_another_body_is_refused(world):
    game, (ada, _) = world.seated()
    ok(ada.send(game, ada.see(game)["legal"][0], key="k"))
    refused(ada.send(game, {"type": "resign"}, key="k"), 422, "key_reused")
    ok(ada.post("/v1/games", TABLE, key="k"), 201)
    refused(ada.post("/v1/games", {**TABLE, "game": "cluk-cluk"}, key="k"), 422, "key_reused")


def test_a_key_belongs_to_one_player_and_one_path(world):
    game, (ada, bo) = world.seated()
    first = ok(ada.send(game, ada.see(game)["legal"][-1], key="k"))
    assert ok(bo.send(game, bo.see(game)["legal"][-1], key="k"))["seq"] > first["seq"]
    made = {ok(player.post("/v1/games", TABLE, key="k"), 201)["id"] for player in (ada, bo)}
    assert len(made) == 2


def test_a_refusal_is_not_remembered(world):
    game, (ada, bo) = world.seated()
    move = bo.see(game)["view"]["hand"][0]
    command = {"type": "discard", "card": move}
    refused(bo.send(game, command, key="k"), 409, "not_your_turn")
    ok(ada.send(game, ada.see(game)["legal"][-1]))
    ok(bo.send(game, command, key="k"))
    refused(ada.post("/v1/games", {**TABLE, "seats": [{}]}, key="k"), 422, "invalid")
    ok(ada.post("/v1/games", TABLE, key="k"), 201)


def test_a_repeated_create_gets_the_game_as_it_was_made(world):
    ada = world.player()
    for seats in ([{}, {"bot": "random"}], [{"bot": "heuristic"}] * 2):
        body = {**TABLE, "seats": seats, "options": {"private": True, "bot_delay_ms": 0}}
        first = timeless(ada.post("/v1/games", body, key=str(seats)), 201)
        ada.post(f"/v1/games/{first['id']}/join")
        world.work()
        again = ada.through(world.node().http).post("/v1/games", body, key=str(seats))
        assert timeless(again, 201) == first
        assert ada.see(f"/v1/games/{first['id']}")["seq"] > first["seq"]


def test_a_repeated_join_does_not_take_back_a_seat_that_was_given_up(world):
    ada = world.player()
    game = ada.create()
    answers = {key: timeless(ada.post(f"{game}/join", key=key)) for key in ("first", "idle")}
    ok(ada.delete(f"{game}/join"))
    for key, answer in answers.items():
        assert timeless(ada.post(f"{game}/join", key=key)) == answer
    assert ada.see(game)["you"] is None


def test_a_repeated_rematch_or_dispute_gets_its_first_answer(world):
    game, (ada, bo) = world.seated()
    filed = ok(ada.post(f"{game}/disputes", {"reason": "hm"}, key="k"), 201)
    ok(bo.send(game, {"type": "resign"}))
    first = timeless(ada.post(f"{game}/rematch", key="k"), 201)
    bo.join(f"/v1/games/{first['id']}")
    assert timeless(ada.post(f"{game}/rematch", key="k"), 201) == first
    assert ok(ada.post(f"{game}/disputes", {"reason": "hm"}, key="k"), 201) == filed
    assert len(ada.see(f"{game}/disputes")["disputes"]) == 1


def test_when_redis_loses_every_first_reply_each_request_still_happens_once(real_world):
    lose = iter([True, False] * 1000)

    def forgetful():
        connection = real_world.db.connect()
        send = connection.send_packed_command

        def send_and_forget(packed, **options):
            send(packed, **options)
            if b"EVAL" in b"".join(packed) and next(lose):
                connection.can_read(5)
                raise LostConnection

        connection.send_packed_command = send_and_forget
        return connection

    node = real_world.node(db := Server(forgetful))
    game, players = node.seated("cluk-cluk")
    play_on(game, players, moves=10)
    events = [event["type"] for event in players[0].events(game)]
    db.close()
    assert (events.count("joined"), events.count("moved")) == (2, 10)
    assert len(real_world.spectator.see("/v1/games")["games"]) == 1
