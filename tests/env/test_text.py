"""The environments as text, and what `gymnasium.make` promises."""

import gymnasium
import numpy as np
import pytest

from roost import llm, sim
from roost.env import cluk_cluk_v0, piou_piou_v0

each_id = pytest.mark.parametrize("env_id", ["roost/piou_piou-v0", "roost/cluk_cluk-v0"])


@each_id
def test_rendering_changes_no_observation_and_the_masks_are_at_hand(env_id):
    plain, told = (gymnasium.make(env_id, render_mode=mode) for mode in (None, "ansi"))
    first = plain.reset(seed=1)
    np.testing.assert_equal(told.reset(seed=1), first)
    assert plain.action_masks().tolist() == first[1]["action_mask"].tolist()
    told.render()
    action = told.read_action("Answer: 1")
    np.testing.assert_equal(told.step(action), plain.step(action))


def test_the_masks_are_found_through_wrappers():
    env = gymnasium.make("roost/piou_piou-v0", max_episode_steps=5)
    mask = env.reset(seed=1)[1]["action_mask"]
    assert env.get_wrapper_attr("action_masks")().tolist() == mask.tolist()


def test_a_game_is_played_by_text_to_its_end():
    env = gymnasium.make("roost/piou_piou-v0", render_mode="ansi", seat=1, max_turns=20)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.render()
    env.reset(seed=1)
    over = False
    while not over:
        assert env.render().startswith(llm.rules("piou-piou"))
        assert "You are Seat 1" in env.render()
        _, _, over, _, info = env.step(env.read_action("Move 1."))
        assert "illegal_move" not in info
    assert "The game is over." in env.render()
    assert "Seat 0 draws a" not in env.render()


def test_the_other_render_modes(capsys):
    listing = gymnasium.make("roost/cluk_cluk-v0", render_mode="ansi_list")
    listing.reset(seed=1)
    gymnasium.make("roost/cluk_cluk-v0", render_mode="human").reset(seed=1)
    assert listing.render() == [capsys.readouterr().out.strip()]
    with pytest.warns(UserWarning, match="rgb_array"), pytest.raises(TypeError, match="'ansi'"):
        gymnasium.make("roost/cluk_cluk-v0", render_mode="rgb_array")


@pytest.mark.parametrize("module", [piou_piou_v0, cluk_cluk_v0])
def test_pettingzoo_gives_each_agent_the_text_that_its_bot_would_get(module, monkeypatch):
    """The simulator is dealt the same cards, and gives the position of a bot."""
    env = module.env(3)
    with pytest.raises(RuntimeError, match="reset"):
        env.describe("player_0")
    env.reset(seed=1)
    table = env.unwrapped
    shuffles = [fact["cards"] for fact in table._facts if fact["type"] == "shuffled"]
    with monkeypatch.context() as patch:
        patch.setattr(
            "domain.log.randomness.CommittedRandomness.shuffle", lambda *_: shuffles.pop(0)
        )
        state = sim.new_game(table._name, 3)
    for agent in env.agent_iter(10):
        for seat, each in enumerate(env.possible_agents):
            expected = llm.describe(state.snapshot(seat), state.events(seat))
            assert env.describe(each) == expected.replace("(bot ", "(player ")
        action = env.read_action(agent, "1")
        state = state.play(state.awaiting[0], env.move_of(agent, action))
        env.step(action)


def test_pettingzoo_tells_the_ending():
    env = piou_piou_v0.env(max_turns=1)
    env.reset(seed=1)
    env.step(env.read_action("player_0", "1"))
    assert "at the turn limit." in env.describe("player_1", rules=False)
