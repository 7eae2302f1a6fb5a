"""The training of an evaluator, and that the game's network computes what was trained."""

from math import exp
from random import Random

import numpy as np
import pytest

from domain.analysis.network import Network
from domain.games.registry import GAMES
from training.__main__ import FIRST_STAGE, train
from training.model import Model, batch_of
from training.self_play import examples


def played(name, seats=3):
    """A new model, and the examples from one of its games."""
    model = Model(GAMES[name].evaluator, np.random.default_rng(0))
    return model, *examples(GAMES[name], model, seats, 1, 1.0, Random(0))


@pytest.mark.parametrize("name", GAMES)
def test_the_packed_network_gives_the_models_chances(name):
    model, (tables, seats), targets = played(name)
    for _ in range(10):
        model.learn((tables, seats), targets, 0.003)
    states = list(zip(tables.tolist(), seats.tolist(), strict=True))[:: len(tables) // 40]
    network, expected = Network(model.stored()), model.chances(batch_of(states))
    assert np.ptp(expected) > 0.2
    for inputs, chances in zip(states, expected, strict=True):
        odds = [*map(exp, network.log_odds(inputs))]
        assert [own / sum(odds) for own in odds] == pytest.approx(chances, abs=0.01)


def test_learning_brings_the_chances_nearer_to_their_targets():
    model, batch, targets = played("cluk-cluk")
    before = np.abs(model.chances(batch) - targets).mean()
    for _ in range(40):
        model.learn(batch, targets, 0.003)
    assert np.abs(model.chances(batch) - targets).mean() < before / 2


def test_a_model_goes_on_from_stored_weights():
    model, batch, targets = played("cluk-cluk")
    model.learn(batch, targets, 0.003)
    other = Model(GAMES["cluk-cluk"].evaluator, np.random.default_rng(1))
    other.load(model.stored())
    assert other.stored() == model.stored()


@pytest.mark.slow
def test_one_seed_gives_one_set_of_weights():
    stage = FIRST_STAGE._replace(rounds=2, games=dict.fromkeys(range(7), 2))
    first, again, other = (train(GAMES["cluk-cluk"], stage, seed) for seed in (1, 1, 2))
    assert first == again != other
