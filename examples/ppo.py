"""Train a Piou Piou policy with sb3-contrib's MaskablePPO, and use it as a bot.

pip install '.[env]' sb3-contrib
python examples/ppo.py
roost arena piou-piou examples.ppo:play heuristic
"""

from contextlib import suppress
from functools import cache

import torch
from gymnasium.wrappers import TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from roost.env import piou_piou_v0 as game

MODEL = "ppo_piou_piou.zip"
STEPS = 200_000

torch.set_num_threads(1)


def scaled(observation):
    """Shrink the piles' large counts, so that they do not drown the four cards of the hand."""
    return observation / [1, 1, 1, 1, 6, 15, 15, 11, 47, 18, *[1] * 8]


def make_env():
    env = game.gym_env(opponents="heuristic")
    return TransformObservation(env, scaled, None)


def train():
    envs = make_vec_env(make_env, n_envs=32, seed=1)
    settings = {"n_steps": 128, "batch_size": 512, "n_epochs": 4, "learning_rate": 2e-3}
    learner = MaskablePPO("MlpPolicy", envs, seed=1, verbose=1, **settings)
    with suppress(KeyboardInterrupt):  # Ctrl-C stops early, and keeps what was learned
        learner.learn(STEPS)
    learner.save(MODEL)


@cache
def model():
    return MaskablePPO.load(MODEL)


def play(position):
    snapshot = position.snapshot
    observation, mask = scaled(game.observation_of(snapshot)), game.mask_of(snapshot)
    action, _ = model().predict(observation, action_masks=mask, deterministic=True)
    return game.move_of(snapshot, action)


if __name__ == "__main__":
    train()
