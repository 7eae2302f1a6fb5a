"""Declared limits, and the check that holds values to them."""

import pytest

from domain.games.registry import GAMES
from domain.log.events import Created, Joined, TableOptions
from domain.log.schema import by_type, fields_of, validation_error
from domain.log.timestamps import is_timestamp

PIOU = GAMES["piou-piou"].shapes
HATCH = by_type(PIOU.move)["hatch"]
JOINED = {"type": "joined", "seat": 0, "name": "ada", "entropy": None}


@pytest.mark.parametrize(
    ("value", "shape", "reason"),
    [
        ({"move_seconds": 1}, TableOptions, None),
        ({"move_seconds": 604_800}, TableOptions, None),
        ({"move_seconds": None}, TableOptions, None),
        ({"move_seconds": 0}, TableOptions, "x.move_seconds must be 1 to 604800"),
        ({"move_seconds": 604_801}, TableOptions, "x.move_seconds must be 1 to 604800"),
        ({"move_seconds": 1.5}, TableOptions, "x.move_seconds must be a whole number"),
        ({"move_seconds": True}, TableOptions, "x.move_seconds must be a whole number"),
        ({"private": 1}, TableOptions, "x.private must be true or false"),
        ({"speed": 1}, TableOptions, "x has no field 'speed'"),
        ({"max_turns": 10_000}, PIOU.options, None),
        ({"max_turns": 10_001}, PIOU.options, "x.max_turns must be 1 to 10000"),
        ({"max_turns": 0}, PIOU.options, "x.max_turns must be 1 to 10000"),
        ({"ages": [4, "five"]}, PIOU.options, "x.ages[1] must be a whole number"),
        ({"type": "hatch"}, HATCH, None),
        ({"type": "hatch", "cluck": "🐔" * 40}, HATCH, None),
        ({"type": "hatch", "cluck": "a" * 41}, HATCH, "x.cluck must be 0 to 40 long"),
        ({"type": "hatch", "cluck": "\ud83d"}, HATCH, "x.cluck has a lone surrogate"),
        ({"type": ["hatch"]}, HATCH, "x.type must be one of hatch"),
        ({"type": "joined", "seat": 0, "name": "ada"}, Joined, "x.entropy is missing"),
        ({**JOINED, "entropy": ""}, Joined, "x.entropy must be 1 to 128 long"),
        ([], Joined, "x must be an object"),
        (2**53, fields_of(Created)["format"], "x is too large a number"),
    ],
)
def test_a_validation_error_names_its_path(value, shape, reason):
    assert validation_error(value, shape, "x") == reason


@pytest.mark.parametrize(
    "text",
    [
        "2026-12-25T10:00:00Z",
        "2026-12-25T10:00:00.000",
        "2026-12-25 10:00:00.000Z",
        "2026-12-25T10:00:00.000+00:00",
        "2026-02-30T10:00:00.000Z",
        "1969-12-31T23:59:59.999Z",
        "9999-12-31T23:59:59.999Z",
    ],
)
def test_a_timestamp_has_one_spelling(text):
    assert is_timestamp("2026-12-25T10:00:00.000Z")
    assert not is_timestamp(text)
