"""Requests sent at once, through the processes of two nodes."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from roost.server.embedded import url_of
from tests.support.api import ok, register, seated
from tests.support.processes import Serve


@pytest.fixture(scope="module")
def at_once(serve, tmp_path_factory):
    """Calls `request(caller)` for all callers together, alternating between the nodes."""
    flags = "--redis-url", url_of(serve.data_dir), "--workers", 0, "--web-processes", 1
    with Serve(tmp_path_factory.mktemp("second") / "data", "--no-rate-limit", *flags) as second:

        def run(callers, request):
            barrier = threading.Barrier(len(callers))

            def one(number, caller):
                url = (serve, second)[number % 2].url
                with httpx.Client(base_url=url, timeout=30, trust_env=False, verify=False) as http:
                    http.get("/healthz")
                    barrier.wait()
                    return request(caller.through(http))

            with ThreadPoolExecutor(len(callers)) as pool:
                return list(pool.map(one, range(len(callers)), callers))

        yield run


def count(player, game):
    return Counter(event["type"] for event in player.events(game))


def outcomes(answers):
    return Counter(answer.json().get("code", answer.status_code) for answer in answers)


@pytest.mark.parametrize(
    ("guard", "refusal"),
    [({"step": 1}, "stale"), ({"expected_seq": 9}, "stale"), ({}, "not_your_turn")],
)
def test_of_eight_identical_moves_one_is_stored(http, at_once, guard, refusal):
    game, (ada, _) = seated(http)
    move = {**ada.see(game)["legal"][-1], **guard}
    assert outcomes(at_once([ada] * 8, lambda me: me.send(game, move))) == {200: 1, refusal: 7}
    assert count(ada, game)["moved"] == 1


def test_eight_repeats_of_one_key_all_get_the_one_answer(http, at_once):
    game, (ada, _) = seated(http)
    move = ada.see(game)["legal"][-1]
    answers = at_once([ada] * 8, lambda me: ok(me.send(game, move, key="k")))
    assert len({answer["hash"] for answer in answers}) == count(ada, game)["moved"] == 1
    body = {"game": "piou-piou", "seats": [{}, {}]}
    made = at_once([ada] * 8, lambda me: ok(me.post("/v1/games", body, key="k"), 201))
    assert len({(answer["id"], answer["commitment"]) for answer in made}) == 1


def test_six_passes_with_one_step_all_succeed_and_the_round_resolves_once(http, at_once):
    game, players = seated(http, "cluk-cluk", players=6)
    answers = at_once(players, lambda me: me.send(game, {"type": "pass", "step": 1}))
    assert outcomes(answers) == {200: 6}
    events = count(players[0], game)
    assert (events["moved"], events["laid"], events["round_began"]) == (6, 1, 2)


def test_fifty_players_racing_for_one_seat_give_one_winner_and_one_start(http, at_once):
    host = register(http)
    game = host.create()
    host.join(game)
    answers = at_once([register(http) for _ in range(50)], lambda me: me.post(f"{game}/join"))
    assert outcomes(answers) == {200: 1, "seat_taken": 49}
    assert (count(host, game)["joined"], count(host, game)["started"]) == (2, 1)


def test_two_asking_for_a_rematch_at_once_get_the_same_game(http, at_once):
    game, players = seated(http, private=True)
    ok(players[0].send(game, {"type": "resign"}))
    answers = at_once(players, lambda me: ok(me.post(f"{game}/rematch"), 201))
    assert len({(answer["id"], answer["commitment"]) for answer in answers}) == 1


def test_one_name_goes_to_one_player(http, at_once):
    someone = register(http)
    answers = at_once([someone] * 8, lambda me: me.post("/v1/players", {"name": "contested"}))
    assert outcomes(answers) == {201: 1, "name_taken": 7}


def test_a_listener_gets_each_event_once_whichever_node_took_the_move(http, at_once):
    game, players = seated(http, "cluk-cluk", players=4)
    with http.stream("GET", f"{game}/stream") as stream:
        for step in range(1, 13):
            at_once(
                players, lambda me, step=step: ok(me.send(game, {"type": "pass", "step": step}))
            )
        ids = [int(line[4:]) for line in stream.iter_lines() if line.startswith("id: ")]
    assert ids == list(range(1, players[0].see(game)["seq"] + 1))
