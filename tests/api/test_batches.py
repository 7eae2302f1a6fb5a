"""Commands for many games in one request, and the turns that come back."""

import pytest

from service.errors import StoreUnavailable
from service.settings import Limits
from service.storage.redis import keys, streams
from tests.support.api import ok, refused

MISSING = "0" * 24


def tables(world, count, **options):
    """(ada, bob, the ids of running games in which ada is to move)."""
    ada, bob = world.player(), world.player()
    paths = [ada.create(first_seat=0, **options) for _ in range(count)]
    for path in paths:
        ada.join(path, seat=0)
        ok(bob.post(f"{path}/join", {}, invite=ada.see(path).get("invite")))
    return ada, bob, [path[-24:] for path in paths]


def discard(player, game, **more):
    shown = player.see(f"/v1/games/{game}")
    command = {"type": "discard", "card": shown["view"]["hand"][0], "step": shown["step"]}
    return {"game": game, "command": command, **more}


def batch(player, commands=(), key=None, **terms):
    return ok(player.post("/v1/commands", {"commands": list(commands), **terms}, key=key))


def codes(answer):
    return [it["problem"]["code"] if "problem" in it else it["status"] for it in answer["results"]]


def turn_ids(answer):
    return sorted(turn["id"] for turn in answer["turns"])


def moves_in(player, game):
    return sum(event["type"] == "moved" for event in player.events(f"/v1/games/{game}"))


def test_each_command_gets_the_answer_and_the_key_that_it_would_have_alone(world):
    ada, _, games = tables(world, 3)
    items = [discard(ada, game, key=f"key-{game}") for game in games]
    results = batch(ada, items)["results"]
    for item, result in zip(items, results, strict=True):
        alone = ok(ada.send(f"/v1/games/{item['game']}", item["command"], key=item["key"]))
        assert {**result["answer"], "now": ""} == {**alone, "now": ""}
        assert moves_in(ada, item["game"]) == 1


def test_a_refusal_of_any_kind_leaves_the_other_commands_alone(world):
    ada, bob, games = tables(world, 4)
    _, _, [private] = tables(world, 1, private=True)
    good, stale, illegal, malformed = (discard(ada, game) for game in games)
    stale["command"]["step"] += 1
    illegal["command"] = {"type": "defend"}
    malformed["command"]["card"] = 7
    resign = {"type": "resign"}
    strangers = [{"game": game, "command": resign} for game in (private, MISSING, "../me")]
    answer = batch(ada, [stale, illegal, malformed, *strangers, {"command": resign}, good])
    assert codes(answer) == ["stale", "illegal_move", "invalid", *["not_found"] * 3, "invalid", 200]
    assert [it["status"] for it in answer["results"]] == [409, 409, 422, 404, 404, 404, 422, 200]
    assert [moves_in(bob, game) for game in games] == [1, 0, 0, 0]
    assert turn_ids(answer) == sorted(games[1:])


def test_commands_for_one_game_are_taken_in_order(world):
    ada, _, [game] = tables(world, 1)
    move, resign = discard(ada, game), {"game": game, "command": {"type": "resign"}}
    assert codes(batch(ada, [move, move, resign, resign])) == [200, "stale", 200, "not_running"]


def test_a_repeated_batch_acts_once_even_on_another_node(world):
    ada, _, games = tables(world, 2)
    items = [discard(ada, games[0], key="own"), discard(ada, games[1])]
    first, again = (batch(ada.through(it.http), items, "whole") for it in (world, world.node()))
    receipts = [[it["answer"]["receipt"] for it in each["results"]] for each in (first, again)]
    assert receipts[0] == receipts[1]
    items[0]["command"] = {"type": "resign"}
    assert codes(batch(ada, items, "whole")) == ["key_reused", 200]
    assert [moves_in(ada, game) for game in games] == [1, 1]


def test_a_node_whose_cache_is_behind_reads_the_games_again(world):
    ada, bob, games = tables(world, 3)
    batch(ada.through(world.node().http), [discard(ada, game) for game in games])
    elsewhere = bob.through(world.node().http)
    assert codes(batch(bob, [discard(elsewhere, game) for game in games])) == [200] * 3


def test_a_lost_reply_from_the_store_makes_no_move_twice(world, monkeypatch):
    ada, _, games = tables(world, 2)
    items, write_many = [discard(ada, game) for game in games], streams.write_many
    monkeypatch.setattr(
        streams, "write_many", lambda *args: write_many(*args) and write_many(*args)
    )
    assert codes(batch(ada, items)) == [200, 200]
    assert [moves_in(ada, game) for game in games] == [1, 1]


def test_a_damaged_game_does_not_hold_up_the_others(world):
    ada, _, games = tables(world, 2)
    items = [discard(ada, game) for game in games]
    world.db.call("SET", keys.stream("game", games[0]), "not a stream")
    answer = batch(ada, items, following=dict.fromkeys(games))
    assert (codes(answer), answer["unknown"]) == (["internal", 200], [games[0]])


def test_a_store_that_fails_is_tried_only_once(world, monkeypatch):
    ada, _, games = tables(world, 3)
    items, attempts = [discard(ada, game) for game in games], []

    def fail(*_):
        attempts.append(None)
        raise StoreUnavailable("it does not answer")

    monkeypatch.setattr(streams, "write_many", fail)
    answer = batch(ada, items)
    assert [(it["status"], it["retry_after"]) for it in answer["results"]] == [(503, 1)] * 3
    assert len(attempts) == 1


def test_each_command_counts_as_a_request(world):
    ada, _, games = tables(world, 5)
    items = [discard(ada, game) for game in games]
    answer = batch(ada.through(world.node(limits=Limits(token_requests=4)).http), items)
    assert codes(answer) == [200, 200, 200, "rate_limited", "rate_limited"]
    assert answer["results"][-1]["retry_after"] > 0


def test_a_late_command_gets_its_signed_note(world):
    ada, _, [game] = tables(world, 1, move_seconds=1)
    item = discard(ada, game)
    world.pass_time(2)
    world.work()
    [result] = batch(ada, [item])["results"]
    assert result["problem"]["note"]["step"] == item["command"]["step"]


def test_turns_are_those_that_await_the_caller_and_that_it_lacks(world):
    ada, bob, games = tables(world, 3)
    assert turn_ids(batch(bob)) == []
    assert turn_ids(batch(ada, [discard(ada, games[0])], following={games[1]: 1})) == [games[2]]
    [turn] = batch(bob)["turns"]
    assert {**turn, "now": ""} == {**bob.see(f"/v1/games/{games[0]}"), "now": ""}
    assert turn_ids(batch(bob, following={games[0]: turn["step"] - 1})) == [games[0]]


def test_an_ending_is_a_turn_only_in_a_followed_game(world):
    ada, bob, games = tables(world, 2)
    resigned = batch(ada, [{"game": game, "command": {"type": "resign"}} for game in games])
    assert turn_ids(resigned) == sorted(games)
    [ended] = batch(bob, following={games[0]: None})["turns"]
    assert (ended["id"], ended["result"]["winners"]) == (games[0], [1])


@pytest.mark.parametrize("private", [False, True])
def test_following_shows_nothing_of_other_players_games(world, private):
    ada, _, [game] = tables(world, 1, private=private)
    ok(ada.send(f"/v1/games/{game}", {"type": "resign"}))
    answer = batch(world.player(), following={game: None, MISSING: 3, "x": None})
    assert (answer["turns"], answer["unknown"]) == ([], sorted([game, MISSING, "x"]))


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"commands": [{}] * 65}, "commands"),
        ({"commands": {}}, "commands"),
        ({"following": {str(n): None for n in range(501)}}, "following"),
        ({"wait": 61}, "wait"),
        ([], "body"),
    ],
)
def test_a_malformed_batch_is_refused_whole(world, body, field):
    assert refused(world.player().post("/v1/commands", body), 422, "invalid")["field"] == field


def test_a_large_answer_is_charged(real_world):
    ada, _, _ = tables(real_world, 24)
    ada = ada.through(real_world.node(limits=Limits(token_requests=30)).http)
    answers = [ada.post("/v1/commands", {}) for _ in range(11)]
    assert len(answers[0].content) > 20_000
    refused(answers[-1], 429, "rate_limited")


def test_a_game_whose_index_is_damaged_does_not_hold_up_the_others(real_world):
    ada, _, games = tables(real_world, 17)
    broken = games[0]
    sound = next(game for game in games if game[-1] != broken[-1])
    real_world.db.call("SET", keys.due(keys.partition(broken), "clocks"), "not a set")
    assert codes(batch(ada, [discard(ada, broken), discard(ada, sound)])) == ["internal", 200]
    assert [moves_in(ada, game) for game in (broken, sound)] == [0, 1]


def test_the_results_are_sent_though_the_store_fails_just_after_the_commands(world, monkeypatch):
    ada, _, games = tables(world, 2)
    items, write_many = [discard(ada, game) for game in games], streams.write_many

    def fail(*_):
        raise StoreUnavailable("it does not answer")

    def write_and_fail(*args):
        sizes = write_many(*args)
        monkeypatch.setattr(world.db, "batch", fail)
        return sizes

    monkeypatch.setattr("service.storage.admin_log.CACHE_SECONDS", 0)
    world.service.store.admin_log._expires = 0
    monkeypatch.setattr(streams, "write_many", write_and_fail)
    answer = batch(ada, items)
    assert (codes(answer), answer["turns"]) == ([200, 200], [])


def test_a_turn_can_come_with_the_events_that_its_seat_may_see(world):
    ada, bob, (game, other) = tables(world, 2)
    batch(ada, [discard(ada, game), discard(ada, other)])
    answer = batch(bob, events_after={game: 2, MISSING: 0})
    assert answer["events"] == {game: bob.events(f"/v1/games/{game}")[2:]}
    assert batch(ada, events_after={game: 0})["events"] == {}
    assert "events" not in batch(bob)
