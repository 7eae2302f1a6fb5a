"""Stored games must open for ever. Add golden replays; never change or remake one."""

import pytest

from domain.games.registry import GAMES
from domain.log.events import TableFact
from domain.log.schema import by_type
from domain.table.state import fold
from domain.table.views import snapshot
from roost.evidence.verifier.game import read_replay, replay_of, verify
from tests.audit.forging import GOLDEN, HOUSE, LIMIT, golden, golden_bytes

ENDINGS = {
    "piou-piou": ("three_chicks", [1, 2, 3], [0, 2, 0]),
    "piou-piou-turn-limit": ("turn_limit", [2, 1], [0, 1]),
    "piou-piou-forfeit": ("forfeit", [2, 1], [0, 0]),
    "piou-piou-expired": ("expired", [1, 1], [0, 0]),
    "cluk-cluk-race": ("feed_gone", [1, 3, 2], [19, 11, 13]),
    "cluk-cluk-ordered": ("feed_gone", [2, 1], [6, 17]),
    "cluk-cluk-abandoned": ("abandoned", [1, 1], [6, 3]),
    "cluk-cluk-cancelled": ("cancelled", [1, 1], None),
}
NAMES = sorted(path.stem for path in GOLDEN.glob("*.json"))


@pytest.mark.parametrize("name", NAMES)
def test_a_golden_replay_verifies_and_folds_to_its_ending(name):
    replay = read_replay(golden_bytes(name), LIMIT)

    report = verify(replay, trusted_keys=[HOUSE.key])
    table = fold(replay["events"])

    assert (report["valid"], report["problems"], report["signer"]) == (True, [], "trusted")
    assert report["result"] == table.result
    view = snapshot(table, None, table.at)["view"]
    assert (table.result["reason"], table.result["ranks"], view and view["eggs"]) == ENDINGS[name]
    assert replay_of(replay["events"], HOUSE) == replay


def test_between_them_the_golden_replays_hold_every_type_of_event_and_move():
    logs = [golden(name) for name in NAMES]
    for game in GAMES.values():
        events = [event for log in logs if log["game"] == game.name for event in log["events"]]
        moves = {event["data"]["move"]["type"] for event in events if event["type"] == "moved"}
        assert {event["type"] for event in events} == {*by_type(TableFact | game.shapes.fact)}
        assert moves == {*by_type(game.shapes.move)}
    movers = {event["data"].get("by") for log in logs for event in log["events"]}
    assert movers >= {"player", "bot", "timeout", "absence"}
