import gzip
import json
from pathlib import Path

import pytest

from roost import sim

GOLDEN = Path(__file__).parents[1] / "golden"
STARTED = [
    "cluk-cluk-abandoned",
    "cluk-cluk-ordered",
    "cluk-cluk-race",
    "piou-piou",
    "piou-piou-forfeit",
    "piou-piou-turn-limit",
]
RULED = ("status", "result", "turn", "you", "awaiting", "left", "legal", "default_move", "view")


def ruled(snapshot):
    return {name: snapshot[name] for name in RULED}


@pytest.mark.parametrize("name", STARTED)
def test_playing_a_real_move_gives_what_the_real_table_gave(name):
    path = GOLDEN / f"{name}.json"
    replay, events, compared = sim.open_replay(path), json.loads(path.read_text())["events"], 0
    for seq, seat, position, move, _ in replay.decisions():
        state, real = replay.state(seq), replay.state(seq + 1)
        assert ruled(state.snapshot(seat)) == ruled(position.snapshot)
        assert move in state.legal(seat)
        following = {event["type"] for event in events[seq : real.snapshot(seat)["seq"]]}
        if not following & {"shuffled", "left"}:
            after = state.play(seat, events[seq]["data"]["move"])
            assert ruled(after.snapshot(seat)) == ruled(real.snapshot(seat))
            compared += 1
    assert compared


@pytest.mark.parametrize("name", STARTED)
def test_a_replay_opens_at_every_seq(name):
    replay = sim.open_replay(GOLDEN / f"{name}.json")
    states = [replay.state(seq) for seq in range(1, replay.last_seq + 1)]
    assert all(bool(state.awaiting) != bool(state.result) for state in states)
    assert states[-1].result == replay.result


def test_a_decision_has_only_what_its_seat_knew_and_a_bot_can_run_on_it():
    decisions = list(sim.open_replay(GOLDEN / "cluk-cluk-ordered.json").decisions(1))
    assert {decision.seat for decision in decisions} == {1}
    position = decisions[-1].position
    assert position.events[-1]["seq"] == position.snapshot["seq"] == decisions[-1].seq
    dealt = [event["data"]["cards"] for event in position.events if event["type"] == "dealt"]
    assert {(cards[0], bool(cards[1])) for cards in dealt} == {(None, True)}
    assert sim.search(position) in position.snapshot["legal"]


def test_every_form_of_a_replay_gives_the_same_game():
    path = GOLDEN / "piou-piou-forfeit.json"
    text = path.read_text()
    forms = str(path), json.loads(text), text.encode("utf-16"), gzip.compress(text.encode())
    assert [sim.open_replay(form).result for form in forms] == [sim.open_replay(path).result] * 4


def test_bad_input_names_its_cause():
    document = json.loads((GOLDEN / "piou-piou-forfeit.json").read_text())
    with pytest.raises(ValueError, match="events are 1 to"):
        sim.open_replay(document).state(0)
    with pytest.raises(ValueError, match="seats are 0 to"):
        sim.open_replay(document).position(5, 9)
    with pytest.raises(ValueError, match="never started"):
        sim.open_replay(GOLDEN / "cluk-cluk-cancelled.json").state(1)
    with pytest.raises(ValueError, match="cannot be read"):
        sim.open_replay(b"{}")
    del document["events"][5]
    with pytest.raises(ValueError, match="not sound at event 6"):
        sim.open_replay(document)
