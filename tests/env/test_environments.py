import pickle
import subprocess
import sys
import warnings
from random import Random

import numpy as np
import pettingzoo
import pytest

from domain.games.registry import GAMES
from roost.env import cluk_cluk_v0, piou_piou_v0

with warnings.catch_warnings():
    # PettingZoo's tests import its own environments in a way that it has deprecated.
    warnings.simplefilter("ignore", DeprecationWarning)
    from pettingzoo.test import api_test, render_test, seed_test

MODULES = {"piou-piou": piou_piou_v0, "cluk-cluk": cluk_cluk_v0}
each_game = pytest.mark.parametrize("name", GAMES)
each_table = pytest.mark.parametrize(
    ("name", "seats"), [(name, seats) for name, game in GAMES.items() for seats in game.seats]
)


def turns(env, seed=0):
    """Plays a game at random, pausing before each step."""
    rng = Random(seed)
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, _, over, _, _ = env.last()
        yield agent
        env.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"]).tolist()))


# It gives this advice to every environment with a mask in its observation but its own, by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@each_table
def test_pettingzoo_accepts_the_api(name, seats, capsys):
    api_test(MODULES[name].env(num_players=seats), num_cycles=300)
    assert "Passed API test" in capsys.readouterr().out


@each_game
def test_a_seed_repeats_a_game_and_another_seed_does_not(name):
    seed_test(MODULES[name].env)
    env = MODULES[name].env()
    games = [[env.last()[0]["observation"].tolist() for _ in turns(env, s)] for s in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


@each_table
def test_the_mask_is_the_legal_moves_of_the_rules(name, seats):
    env = MODULES[name].raw_env(num_players=seats)
    for _ in turns(env):
        for seat, agent in enumerate(env.possible_agents):
            actions = np.flatnonzero(env.observe(agent)["action_mask"])
            offered = [env.move_of(agent, action) for action in actions]
            legal = GAMES[name].legal_moves(env._state, seat)
            assert sorted(offered, key=str) == sorted(legal, key=str)


def with_other_secrets(state, seat):
    def swap(piles, card):
        return tuple(pile if n == seat else (card,) * len(pile) for n, pile in enumerate(piles))

    if hasattr(state, "draw_pile"):
        return state._replace(hands=swap(state.hands, "fox"), draw_pile=state.draw_pile[::-1])
    decks = {f"{k}_deck": getattr(state.yard, f"{k}_deck")[::-1] for k in ("feed", "action", "day")}
    hands, stashes = swap(state.hands, "take"), swap(state.stashes, "hormones")
    return state._replace(hands=hands, stashes=stashes, yard=state.yard._replace(**decks))


@each_game
def test_an_observation_holds_the_seats_own_cards_and_no_other_secret(name):
    env, noticed = MODULES[name].raw_env(num_players=3), 0
    for _ in turns(env):
        truth, before = env._state, [env.observe(f"player_{seat}") for seat in (0, 1)]
        env._state = with_other_secrets(truth, 0)
        np.testing.assert_equal(env.observe("player_0"), before[0])
        noticed += any(env.observe("player_1")["observation"] != before[1]["observation"])
        env._state = truth
    assert noticed


@each_game
def test_rewards_come_at_the_end_add_up_to_zero_and_favour_the_winner(name):
    env, rewards = MODULES[name].env(num_players=3), {}
    for agent in turns(env):
        _, rewards[agent], over, _, _ = env.last()
        assert over or not rewards[agent]
    scores = GAMES[name].scores(env.unwrapped._state)
    assert sorted(rewards.values()) == [-0.5, -0.5, 1]
    assert rewards[f"player_{scores.index(max(scores))}"] == 1


def test_version_0_keeps_its_observations_and_actions():
    piou, cluk = piou_piou_v0.raw_env(3), cluk_cluk_v0.raw_env(4)
    assert piou.observation_space("player_0")["observation"].shape == (22,)
    assert cluk.observation_space("player_0")["observation"].shape == (66,)
    assert (piou.action_space("player_0").n, cluk.action_space("player_0").n) == (10, 55)
    assert piou.move_of("player_2", 8) == {"type": "steal", "target": 0}
    shove = {"type": "shove", "source": 1, "target": 2, "card": "slim"}
    assert cluk.move_of("player_1", 19) == shove


def test_a_masked_action_is_refused_raw_and_loses_the_game_wrapped():
    raw, env = piou_piou_v0.raw_env(), piou_piou_v0.env()
    raw.reset(seed=0)
    with pytest.raises(ValueError, match="no fox is after your eggs"):
        raw.step(2)
    env.reset(seed=0)
    env.step(2)
    assert env.rewards == {"player_0": -1, "player_1": 0}
    assert all(env.terminations.values())


def test_a_loop_over_agents_stops_at_its_limit_and_must_step():
    env = piou_piou_v0.env()
    with pytest.raises(AssertionError, match="reset"):
        env.agent_iter()
    env.reset(seed=0)
    steps = [env.step(env.last()[0]["action_mask"].argmax()) for _ in env.agent_iter(3)]
    assert len(steps) == 3
    with pytest.raises(AssertionError, match="need to call step"):
        list(env.agent_iter(2))


@pytest.mark.parametrize("wrong", [{"num_players": 6}, {"max_turns": 0}, {"render_mode": "3d"}])
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        piou_piou_v0.env(**wrong)


@each_game
def test_a_pickled_environment_plays_on_like_the_original(name):
    env = MODULES[name].env()
    env.reset(seed=1)
    twin = pickle.loads(pickle.dumps(env))
    env.reset()
    twin.reset()
    np.testing.assert_equal(env.last(), twin.last())


def test_rendering_narrates_without_secrets():
    render_test(cluk_cluk_v0.env)
    env = pettingzoo.make("aec", "roost/piou_piou-v0", render_mode="ansi")
    env.reset(seed=0)
    assert "player_1 draws 4 cards." in env.render()


def test_without_pettingzoo_the_error_names_the_extra():
    code = "import sys; sys.modules['pettingzoo'] = None; import roost.env"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install '.[env]'" in done.stderr.splitlines()[-1]
