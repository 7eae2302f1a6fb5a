import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from roost import sim
from roost.env import cluk_cluk_v0, piou_piou_v0
from roost.env.actions import Actions
from tests.env.trace import digest

MODULES = {"piou-piou": piou_piou_v0, "cluk-cluk": cluk_cluk_v0}
each_game = pytest.mark.parametrize("name", MODULES)


def test_version_0_behaves_as_in_release_1_0():
    assert digest() == "d9f9cf14a4be7cdf28a5f88b9bf7e172ea6a0ece88ec4096f40dceeee3af16dd"


@pytest.mark.parametrize("mask", [[0, 2, 1], [0, -1, 0], [1, 1]])
def test_a_bad_mask_is_refused_as_gymnasium_refuses_it(mask):
    with pytest.raises(AssertionError, match="sample mask"):
        Actions(3).sample(np.array(mask, np.int8))


def test_masked_samples_are_the_ones_that_gymnasium_draws():
    ours, theirs = Actions(9), gymnasium.spaces.Discrete(9)
    ours.seed(1)
    theirs.seed(1)
    masks = np.random.default_rng(1).random((500, 9)) < 0.2  # many allow one action, or none
    for mask in masks.astype(np.int8):
        assert repr(ours.sample(mask)) == repr(theirs.sample(mask))


def test_the_order_of_a_moves_fields_does_not_change_the_mask():
    state = sim.new_game("cluk-cluk", 4, seed=1)
    while state.awaiting:
        snapshot = state.snapshot(seat := state.awaiting[0])
        turned = {**snapshot, "legal": [dict(reversed(move.items())) for move in snapshot["legal"]]}
        assert cluk_cluk_v0.mask_of(turned).tolist() == cluk_cluk_v0.mask_of(snapshot).tolist()
        state = state.play(seat, sim.random(state.position(seat)))


@each_game
def test_a_snapshot_is_encoded_as_the_environment_encodes_that_state(name):
    module, state = MODULES[name], sim.new_game(name, 3, seed=1)
    env = module.raw_env(3)
    env.reset()
    while state.awaiting:
        seat, env._state = state.awaiting[0], state._state
        snapshot, seen = state.snapshot(seat), env.observe(f"player_{seat}")
        np.testing.assert_array_equal(
            module.observation_of(snapshot), seen["observation"], strict=True
        )
        np.testing.assert_array_equal(module.mask_of(snapshot), seen["action_mask"], strict=True)
        actions = [module.action_of(snapshot, move) for move in snapshot["legal"]]
        assert sorted(actions) == np.flatnonzero(seen["action_mask"]).tolist()
        assert [module.move_of(snapshot, np.array(n)) for n in actions] == snapshot["legal"]
        state = state.play(seat, sim.heuristic(state.position(seat)))


def test_a_snapshot_that_cannot_be_encoded_is_named():
    state = sim.new_game("piou-piou")
    with pytest.raises(ValueError, match="encodes cluk-cluk, not piou-piou"):
        cluk_cluk_v0.mask_of(state.snapshot(0))
    with pytest.raises(ValueError, match="needs a seat's snapshot"):
        piou_piou_v0.observation_of(state.snapshot(None))
    with pytest.raises(ValueError, match="actions are 0 to 8, not -1"):
        piou_piou_v0.move_of(state.snapshot(0), -1)
    with pytest.raises(ValueError, match="no action"):
        piou_piou_v0.action_of(state.snapshot(0), {"type": "resign"})


@each_game
def test_gymnasium_accepts_the_environment(name):
    check_env(gymnasium.make(f"roost/{name.replace('-', '_')}-v0").unwrapped)


@each_game
def test_a_random_agent_meets_every_seat_and_mostly_loses_to_heuristic(name):
    env, seats, rewards = pickle.loads(pickle.dumps(MODULES[name].gym_env(2))), set(), []
    env.action_space.seed(1)
    for seed in range(12):
        (observation, info), over, reward = env.reset(seed=seed), False, 0
        seats.add(info["seat"])
        while not over:
            assert (reward, observation in env.observation_space) == (0, True)
            assert env.action_masks().tolist() == info["action_mask"].tolist()
            action = env.action_space.sample(info["action_mask"])
            observation, reward, over, _, info = env.step(action)
        assert "illegal_move" not in info
        rewards.append(reward)
    assert seats == {0, 1}
    assert rewards.count(-1) >= 10


def test_opponents_sit_in_order_after_the_agent_and_a_win_is_worth_one():
    asked = []

    def quitter(name):
        return lambda position: asked.append((name, position.snapshot["you"])) or {"type": "resign"}

    env = piou_piou_v0.gym_env(3, [quitter("next"), quitter("last")], seat=1)
    mask = env.reset(seed=1)[1]["action_mask"]
    assert env.step(mask.argmax())[1:3] == (1, True)
    assert asked == [("last", 0), ("next", 2)]


def test_a_masked_action_loses_and_ends_the_episode():
    env = piou_piou_v0.gym_env(seat=0)
    env.reset(seed=0)
    _, reward, over, _, info = env.step(2)
    assert (reward, over, info["illegal_move"]) == (-1, True, {"type": "defend"})
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(4)


@pytest.mark.parametrize(
    "wrong", [{"opponents": "clever"}, {"opponents": ["random"] * 2}, {"seat": 2}, {"max_turns": 0}]
)
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        piou_piou_v0.gym_env(**wrong)
