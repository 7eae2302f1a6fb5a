"""The quick check of a command gives what marshmallow gives."""

import json
from random import Random

import pytest

from domain.games.registry import GAMES
from domain.log.schema import fields_of, validation_error
from service.api import schemas
from service.api.shapes import commands_of
from service.errors import RequestError

HASH = "a" * 64
VALUES = [
    *(None, True, 0, 1, 1.0, 1.5, -1, 2**53, "", "1", "fox", "hen", HASH, [], [0], ["hen"], {}),
    {"replaces": HASH},
    {"replaces": "a"},
    {"seen": {"seq": 1, "hash": HASH}, "key": HASH, "signature": HASH * 2, "replaces": None},
    {"seen": {"seq": 0, "hash": HASH}},
    {"other": 1},
]


def outcome(load, shape, body):
    try:
        return json.dumps(load(shape, body), sort_keys=True)
    except RequestError as error:
        return error.detail


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_both_checks_agree_on_random_commands(game):
    random, accepted = Random(1), 0
    for kind, shape in commands_of(game).items():
        names = sorted(fields_of(shape).keys() - {"type"})
        for _ in range(400):
            chosen = random.sample([*names, "wings"], random.randrange(3))
            body = {"type": kind, **{name: random.choice(VALUES) for name in chosen}}
            assert outcome(schemas.load_quickly, shape, body) == outcome(schemas.load, shape, body)
            accepted += not validation_error(body, shape, "")
    assert accepted > 200
