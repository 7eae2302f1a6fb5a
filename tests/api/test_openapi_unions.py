"""No value fits two members of a union, and a client that tries them in order is right."""

import copy
import json
from itertools import combinations
from pathlib import Path

from service.api.openapi import document
from tests.support.openapi import component_validator
from tests.support.unions import ambiguities

RELEASED = Path(__file__).parents[1] / "upgrades" / "v1.0.0" / "openapi.json"


def test_no_union_is_ambiguous():
    assert ambiguities(document()) == set()


def test_the_ambiguous_unions_of_the_first_release_would_be_found():
    assert ambiguities(json.loads(RELEASED.read_text())) >= {
        ("PiouPiouShuffledEvent", "ClukClukShuffledEvent"),
        ("PiouPiouTableOptions", "ClukClukTableOptions"),
    }


def test_members_in_the_wrong_order_or_that_overlap_would_be_found():
    reordered, overlapping = copy.deepcopy(document()), copy.deepcopy(document())
    reordered["components"]["schemas"]["GameEvent"]["anyOf"].reverse()
    del overlapping["components"]["schemas"]["PiouPiouShuffledData"]["propertyNames"]
    assert ambiguities(reordered) == {("PiouPiouShuffledEvent", "ClukClukShuffledEvent")}
    assert ambiguities(overlapping) == {("ClukClukShuffledEvent", "PiouPiouShuffledEvent")}


def test_each_example_fits_one_member_of_its_union():
    schemas = document()["components"]["schemas"]
    for union, kind in [("GameEvent", "anyOf"), ("GameSnapshot", "oneOf"), ("Command", "oneOf")]:
        names = [member["$ref"].rpartition("/")[2] for member in schemas[union][kind]]
        fits = {name: component_validator(name, closed=False).is_valid for name in names}
        for one, other in combinations(names, 2):
            assert not fits[one](schemas[other]["examples"][0])
            assert not fits[other](schemas[one]["examples"][0])


def test_a_new_games_options_must_be_those_of_its_game():
    fits = component_validator("NewGame", closed=False).is_valid
    for game, own, other in [
        ("piou-piou", {"max_turns": 9}, {"scramble": "race"}),
        ("cluk-cluk", {"scramble": "race"}, {"max_turns": 9}),
    ]:
        assert fits({"game": game, "seats": [], "options": {"private": True, **own}})
        assert not fits({"game": game, "seats": [], "options": other})


def test_a_legal_move_has_the_type_of_a_command():
    schemas = document()["components"]["schemas"]
    commands = schemas["Command"]["oneOf"]
    lists = [s["properties"]["legal"] for s in schemas.values() if "legal" in s.get("required", ())]
    assert len(lists) >= 6
    assert all(move in commands for legal in lists for move in legal["items"]["oneOf"])
