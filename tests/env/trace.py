"""A digest of all that the environments show in seeded games, some with wrong actions.

It uses only release 1.0's interface, so that release can run it too.
"""

import hashlib
import logging

import numpy as np

from roost.env import cluk_cluk_v0, piou_piou_v0


def attempt(call, *arguments):
    try:
        return call(*arguments)
    except Exception as error:
        return type(error).__name__, str(error)


def trace(env, seed):
    yield str(env), env.metadata, [repr(env.observation_space(a)) for a in env.possible_agents]
    if env is not env.unwrapped:
        yield attempt(env.last), attempt(env.step, 0), attempt(getattr, env, "agents")
    env.reset(seed=seed)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed + number)
    for number, agent in enumerate(env.agent_iter()):
        observation, *rest = env.last()
        mask = observation["action_mask"]
        yield agent, [(x.dtype.name, x.tolist()) for x in observation.values()], rest
        yield env.observe("player_1")["observation"].tolist(), env.rewards, env.agents
        if number == 3:
            yield [attempt(env.step, wrong) for wrong in (-1, 999, None, 1.0, "lay")]
        if number == 9 and seed % 2:
            yield attempt(env.step, int(np.flatnonzero(mask == 0)[0]))
        if any(env.last()[2:4]):
            env.step(None)
        else:
            kind = (np.int64, int, np.int32, np.array)[number % 4]
            env.step(kind(env.action_space(agent).sample(mask)))


def digest():
    whole = hashlib.sha256()
    for module, options in (piou_piou_v0, {"max_turns": 60}), (cluk_cluk_v0, {}):
        for make in module.env, module.raw_env:
            for seats in range(2, 6):
                for item in trace(make(seats, **options), seed=seats):
                    whole.update(repr(item).encode())
    return whole.hexdigest()


if __name__ == "__main__":
    logging.disable()
    print(digest())
