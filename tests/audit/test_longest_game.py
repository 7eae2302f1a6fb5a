"""The longest legal game fits the limit on a replay, as compact JSON."""

import json

from domain.table.referee import MAX_LOBBY_EVENTS
from roost.evidence.verifier.game import read_replay, replay_of
from tests.audit.forging import HOUSE, LIMIT, first, golden
from tests.domain.driver import START, GameDriver

TURNS = 10_000
WIDEST = "🐔"


def size(kind, **data):
    """With every character beyond ASCII escaped, which is the longer way to write it."""
    event = {"seq": 99_999, "type": kind, "at": START, "data": data, "hash": "0" * 64}
    assert data.keys() == first(golden("piou-piou")["events"], kind)["data"].keys()
    return len(json.dumps(event, separators=(",", ":"))) + len(",")


def test_a_game_of_nothing_but_the_longest_turns_would_fit():
    """Six foxes cannot make every turn a defended steal, so this is more than any real game."""
    awaited = size("awaited", step=2 * TURNS, turn=TURNS, seats=[0], deadline=START)
    steal = size("moved", seat=0, by="timeout", move={"type": "steal", "target": 1})
    hatch = size("moved", seat=0, by="player", move={"type": "hatch", "cluck": WIDEST * 40})
    drew = size("drew", seat=0, count=3, cards=["rooster"] * 3)
    turn = max(2 * (awaited + steal + drew), awaited + hatch + drew)
    # A turn draws at most three cards, and a new pile has at least the 27 that no hand holds.
    reshuffles = (TURNS * 3 // 27 + 1) * (size("shuffled", count=47, cards=["rooster"] * 47) + drew)
    joined = size("joined", seat=0, name=WIDEST * 32, entropy=WIDEST * 128)
    lobby = (MAX_LOBBY_EVENTS // 2 + 5) * (joined + size("unseated", seat=0))
    opening_and_ending = 20_000

    assert TURNS * turn + reshuffles + lobby + opening_and_ending < LIMIT


def test_a_game_of_ten_thousand_turns_passes_its_audit_and_is_read():
    game = GameDriver("piou-piou", 5, max_turns=TURNS)
    while not game.result:
        game.play_default()

    replay = replay_of(game.events, HOUSE)

    assert (game.snapshot()["turn"], replay["key"]) == (TURNS, HOUSE.key)
    assert read_replay(json.dumps(replay, separators=(",", ":")).encode(), LIMIT) == replay
