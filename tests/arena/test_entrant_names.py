"""A tournament's entrant may be called `expert` or `gentle`, as before those house bots came."""

import json
from pathlib import Path

import pytest

from tests.arena.children import FIRST_MOVE
from tests.arena.test_tournament import tournament

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("file", "words"),
    [("class/expert.py", ["class", "expert"]), ("expert/bot.py", ["expert", "expert (house)"])],
)
def test_the_entrant_keeps_its_name_and_the_house_bot_takes_its_second(folder, file, words):
    folder({file: FIRST_MOVE})
    _, rows, _ = tournament(
        "piou-piou", *words, "gentle", "--games", 6, "--jobs", 1, "--out", "out"
    )
    assert rows.keys() == {"expert", "expert (house)", "gentle"}
    replays = [json.loads(path.read_text()) for path in Path("out").rglob("piou-piou-*.json")]
    places = [place for it in replays for place in it["events"][0]["data"]["seats"]]
    assert {(place["name"], place["kind"]) for place in places} == {
        ("expert", "reserved"),
        ("expert (house)", "bot"),
        ("gentle", "bot"),
    }
