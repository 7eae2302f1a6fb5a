"""A seeded arena plays the games that release 1.0.0 played. The expected values are its output."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.support.processes import roost

# Two of these share one `random` module, and some of their moves are faults.
CARELESS = """
import random
def play(position):
    assert len(position.events) % 7
    return random.choice([position.random, random]).choice(position.snapshot["legal"])
"""


def arena(words):
    done = roost("arena", *words.split(), "--seed", 7, "--jobs", 1, "--no-luck", "--json")
    return json.loads(done.stdout)["bots"]


def digest_of_moves(files):
    events = [event for file in sorted(files) for event in json.loads(file.read_text())["events"]]
    moves = [(e["data"]["seat"], e["data"]["move"]) for e in events if e["type"] == "moved"]
    return hashlib.sha256(json.dumps(moves, sort_keys=True).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("words", "wins"),
    [
        ("piou-piou heuristic heuristic heuristic --games 60", [20.0, 25.0, 15.0]),
        (
            "cluk-cluk heuristic random heuristic --games 30",
            [15.333333333, 1.333333333, 13.333333333],
        ),
    ],
)
def test_house_bots(words, wins):
    assert [bot["wins"] for bot in arena(words)] == wins


def test_users_bots_move_for_move_and_the_games_that_they_lost(folder):
    folder({"my.py": CARELESS})
    bots = arena("cluk-cluk my:play heuristic my:play --games 6 --replays saved")
    assert [[bot["wins"], bot["faults"]] for bot in bots] == [[0.0, 15], [6.0, 0], [0.0, 20]]
    assert digest_of_moves(Path("saved").iterdir()) == "5cd4fb66a726046f"
    assert len(bots[0]["lost"]) >= 6 - 2 * bots[0]["wins"] > 0
    for loss in bots[0]["lost"]:
        events = json.loads(Path(f"saved/{loss['game']}.json").read_text())["events"]
        assert events[0]["data"]["seats"][loss["seat"]]["name"] == "my:play #1"
        assert loss["seat"] not in events[-1]["data"]["winners"]
