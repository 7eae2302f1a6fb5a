import pickle
from itertools import islice
from random import Random

import pytest

from domain.table.views import Snapshot
from roost import sim
from tests.bots.positions import TABLES, moments, position

each_game = pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])


def played_out(state, policy):
    while state.awaiting:
        seat = state.awaiting[0]
        state = state.play(seat, policy(state.position(seat)))
    return state


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_sample_looks_to_its_seat_as_the_real_game_does_even_out_of_turn(table):
    for referee, _ in islice(moments(*table), 0, 90, 7):
        for seat in range(table[1]):
            here = position(referee, seat)
            seen = sim.sample(here).snapshot(seat)
            assert seen.keys() == Snapshot.__required_keys__
            assert seen == {**here.snapshot, "deadline": None}


@each_game
def test_samples_differ_in_the_hidden_cards_and_repeat_with_the_seed(game):
    def hands():
        states = sim.samples(sim.new_game(game, seed=1).position(0))
        return [tuple(state.snapshot(1)["view"]["hand"]) for state in islice(states, 30)]

    assert hands() == hands()
    assert len(set(hands())) > 2


@each_game
def test_a_rival_in_a_sample_can_sample_in_its_turn(game):
    state = sim.sample(sim.new_game(game, 3, seed=2).rollout(5).position(0))
    for _ in range(12):
        seat = state.awaiting[0]
        here = state.position(seat)
        assert [event["seq"] for event in here.events] == [*range(1, here.snapshot["seq"] + 1)]
        guess = sim.sample(here)
        assert guess.snapshot(seat) == here.snapshot
        assert guess.rollout().result
        state = state.play(seat, sim.random(here))


def test_a_position_has_no_other_seats_cards():
    state = sim.new_game("piou-piou", seed=1).rollout(9)
    draws = [event["data"] for event in state.position(0).events if event["type"] == "drew"]
    assert {(draw["seat"], bool(draw["cards"])) for draw in draws} == {(0, True), (1, False)}


@each_game
def test_nothing_that_a_caller_does_changes_a_state(game):
    state = sim.new_game(game, seed=3)
    before = pickle.dumps((state.snapshot(0), state.events(0)))
    state.play(0, state.legal(0)[0]).rollout()
    for given in (*state.legal(0), sim.heuristic(state.position(0)), *state.snapshot(0)["seats"]):
        given.clear()
    state.events(0)[0]["data"].clear()
    assert (state.snapshot(0), state.events(0)) == pickle.loads(before)


@each_game
def test_a_pickled_state_plays_on_like_the_original(game):
    state = sim.sample(sim.new_game(game, seed=1).position(0))
    twin = pickle.loads(pickle.dumps(state))
    assert played_out(twin, sim.heuristic).events(0) == played_out(state, sim.heuristic).events(0)


def test_the_chances_add_up_to_one_and_end_as_the_result():
    state = sim.new_game("cluk-cluk", 3, seed=1).rollout(until_turn=6)
    assert (state.turn, state.result) == (6, None)
    assert sum(map(state.win_chance, range(3))) == pytest.approx(1)
    over = state.rollout()
    assert [seat for seat in range(3) if over.win_chance(seat)] == over.result["winners"]
    assert (over.awaiting, over.legal(0), over.snapshot(0)["status"]) == ((), [], "finished")


def test_a_seat_that_resigns_is_played_for_and_ranks_last():
    state = sim.new_game("piou-piou", 3, seed=1).play(0, {"type": "resign"})
    assert (state.awaiting, state.win_chance(0)) == ((1,), 0)
    result = state.play(2, {"type": "resign"}).result
    assert result == {"winners": [1], "ranks": [3, 1, 2], "reason": "forfeit"}


@pytest.mark.parametrize(
    ("seat", "move", "reason"),
    [
        (0, {"type": "defend"}, "no fox is after your eggs"),
        (1, {"type": "lay"}, "awaits seat 0, not seat 1"),
        (-1, {"type": "lay"}, "seats are 0 to 1, not -1"),
        (0, {"type": "steal"}, "target is missing"),
        (0, "lay", "not a move of Piou Piou"),
    ],
)
def test_a_bad_move_is_refused_with_its_reason(seat, move, reason):
    with pytest.raises(ValueError, match=reason):
        sim.new_game("piou-piou").play(seat, move)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: sim.new_game("chess"), "choose piou-piou or cluk-cluk"),
        (lambda: sim.new_game("piou-piou", 6), "2 to 5 seats"),
        (lambda: sim.new_game("piou-piou", first_seat=2), "first_seat"),
        (lambda: sim.new_game("piou-piou", scramble="race"), "scramble"),
        (lambda: sim.sample(sim.new_game("cluk-cluk").position(None)), "spectator"),
        (lambda: sim.sample(sim.new_game("cluk-cluk").rollout().position(0)), "awaits none"),
        (lambda: sim.heuristic(sim.new_game("cluk-cluk").position(1)), "does not await"),
        (lambda: sim.new_game("cluk-cluk").rollout().play(0, {"type": "pass"}), "is over"),
    ],
)
def test_a_bad_call_names_its_cause(call, reason):
    with pytest.raises(ValueError, match=reason):
        call()


def test_search_takes_a_win():
    for seed in range(2):
        state = sim.new_game("piou-piou", seed=seed)
        while state.awaiting:
            last, seat = state, state.awaiting[0]
            state = state.play(seat, sim.heuristic(state.position(seat)))
        here = sim.Position(last.snapshot(seat), [], Random(0))
        assert last.play(seat, sim.search(here)).result["winners"] == [seat]
