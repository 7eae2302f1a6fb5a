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


def test_json_lines_and_folders_give_their_replays_and_name_a_bad_line(tmp_path):
    first, second = (json.loads((GOLDEN / f"{name}.json").read_text()) for name in STARTED[-2:])
    evidence = {"format": "roost-evidence", "id": first["id"], "hash": "0" * 64}
    lines = "\n".join(map(json.dumps, [evidence, first, second, {**second, "id": "other"}]))
    (tmp_path / "all.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "a-list-of-keys.json").write_text('{"keys": []}')
    for path in (tmp_path / "all.jsonl.gz", tmp_path):
        replays = sim.open_replays(path)
        assert [next(replays).id, next(replays).id] == [first["id"], second["id"]]
        with pytest.raises(ValueError, match=r"all\.jsonl\.gz, line 4 is not sound"):
            next(replays)
    with pytest.raises(ValueError, match="`open_replays` reads JSON Lines"):
        sim.open_replay(tmp_path / "all.jsonl.gz")
    with pytest.raises(FileNotFoundError):
        sim.open_replays(tmp_path / "missing.jsonl")
