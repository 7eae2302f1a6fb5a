"""Steps a second on one core: the PettingZoo environments beside OpenSpiel's `rl_environment`.

    ./run bench environments

Roost runs the loop of docs/reference/env.md. OpenSpiel's agent picks with `random.choice`, which
is quicker than an action space's `sample`. Only steps that make a move are counted. The time is the
processor's, and each ratio is the median of the rounds' ratios.
"""

from random import Random
from typing import Any

from benchmarks.playouts import OPEN_SPIEL, Playout, rates_by_round, report_rates
from roost.env import cluk_cluk_v0, piou_piou_v0


def roost(env: Any) -> Playout:
    env.reset(seed=1)

    def playout() -> int:
        env.reset()
        moves = 0
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(env.action_space(agent).sample(observation["action_mask"]))
                moves += 1
        return moves

    return playout


def open_spiel_crazy_eights(random: Random) -> Playout:
    from open_spiel.python import rl_environment

    env = rl_environment.Environment("crazy_eights")

    def playout() -> int:
        step, moves = env.reset(), 0
        while not step.last():
            legal = step.observations["legal_actions"][step.observations["current_player"]]
            step = env.step([random.choice(legal)])
            moves += 1
        return moves

    return playout


def main() -> None:
    engines = {
        f"{make()}.{make.__name__}()": roost(make())
        for module in (piou_piou_v0, cluk_cluk_v0)
        for make in (module.env, module.raw_env)
    }
    rounds = rates_by_round({**engines, OPEN_SPIEL: open_spiel_crazy_eights(Random(1))})
    report_rates(rounds, "steps/s", {"x OpenSpiel": OPEN_SPIEL})
