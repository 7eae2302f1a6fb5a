import pytest

from roost import sim
from roost.env import cluk_cluk_v0


def test_opponents_that_ask_are_told_how_an_episode_ended():
    finals = []

    def opponent(position):
        return sim.heuristic(position)

    def on_game_end(position):
        finals.append(position.snapshot)
        raise KeyError("late")

    def play_an_episode(env):
        _, info = env.reset(seed=1)
        is_over = False
        while not is_over:
            _, _, is_over, _, info = env.step(info["action_mask"].argmax())

    opponent.on_game_end = on_game_end
    with pytest.warns(UserWarning, match="KeyError: 'late'"):
        play_an_episode(cluk_cluk_v0.gym_env(3, opponent, seat=1))
    assert [(final["you"], bool(final["result"])) for final in finals] == [(2, True), (0, True)]
