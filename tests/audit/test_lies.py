"""`roost verify` against an operator who holds the signing key, and against a false accuser."""

import json
import shutil
from pathlib import Path

import pytest

from domain.log.timestamps import add_millis
from domain.table.referee import Referee
from domain.table.state import fold
from roost.evidence.verifier.game import Saved, replay_of
from roost.evidence.verifier.game import verify as report_on
from tests.audit.forging import (
    HOUSE,
    STRANGER,
    changed,
    first,
    golden,
    receipt_for,
    seed_of,
    signed,
)
from tests.audit.test_verify_command import save, verify

FORGED = Path(__file__).parent / "forged"
PINNED = ("--public-key", "keys.json")


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_cases(tmp_path, monkeypatch):
    shutil.copytree(FORGED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def load(name):
    return json.loads((FORGED / name).read_text())


ANSWER = next(item for item in load("swapped.answers.json") if "events" in item)


def test_a_saved_answer_exposes_a_swapped_move():
    code, output = verify("swapped.json", "--receipt", "swapped.answers.json", *PINNED)
    assert code == 1
    assert "seq 28: a saved answer contradicts the log" in output
    assert '"type":"steal"' in output
    assert "convinces only its holder" in output
    assert "By itself the replay is sound" in output


@pytest.mark.parametrize(
    ("path", "value", "seq"),
    [
        (("view", "hand", 0), "nest", 30),
        (("deadline",), None, 30),
        (("seats", 1, "name"), "Eve", 30),
        (("options", "max_turns"), 5, 30),
        (("events", 1, "data", "cards"), ["hen"], 29),
        (("events", 2, "at"), "2026-12-25T10:00:04.500Z", 30),
        (("you",), 7, 1),
        (("seq",), 500, 140),
    ],
)
def test_all_that_an_answer_holds_is_compared(path, value, seq):
    replay = load("swapped.json")
    true = {**ANSWER, "events": replay["events"][27:30], "added_later": 1}
    assert report_on(replay, saved=Saved(answers=[true]))["answers"] == 1

    report = report_on(replay, saved=Saved(answers=[changed(true, path, value)]))

    assert [problem["seq"] for problem in report["problems"]] == [seq]


@pytest.mark.parametrize("change", [{"seq": 0}, {"you": "me"}, {"events": [1]}, {"id": []}])
def test_a_malformed_answer_stops_the_audit(change):
    code, output = verify("honest.json", "--receipt", save("a.json", {**ANSWER, **change}))
    assert (code, "answer 1 of the file is malformed" in output) == (2, True)


@pytest.mark.parametrize("pinned", [(), PINNED])
def test_two_logs_under_one_id_are_both_unsound(pinned):
    a, b = load("fork-a.json")["events"], load("fork-b.json")["events"]
    seq = next(ours["seq"] for ours, theirs in zip(a, b, strict=False) if ours != theirs)

    code, output = verify("fork-a.json", "fork-b.json", *pinned)
    _, lines = verify("--json", "fork-a.json", "fork-b.json", *pinned)

    assert code == 1
    assert f"seq {seq}: two logs were signed under one id: this one differs from fork-b" in output
    assert "2 files: 0 sound, 2 not sound" in output
    assert [json.loads(line)["valid"] for line in lines.splitlines()] == [False, False]


def test_a_copy_or_a_strangers_log_is_no_fork():
    made_up = save("made-up.json", signed(load("fork-b.json"), STRANGER))
    assert verify("fork-a.json", "fork-a.json")[0] == 0
    assert verify("fork-a.json", made_up)[0] == 0
    assert verify("fork-a.json", made_up, *PINNED)[1].startswith("fork-a.json: sound")
    assert "2 not sound" in verify("fork-a.json", made_up, *PINNED, "--public-key", STRANGER.key)[1]


@pytest.mark.parametrize("pinned", [(), PINNED])
def test_a_receipt_from_an_unknown_key_accuses_nobody(pinned):
    code, output = verify("honest.json", "--receipt", "home-made.receipt.json", *pinned)
    assert (code, output.splitlines()[0]) == (0, "honest.json: sound")
    assert "accuses nobody" in output
    assert "rewritten" not in output


def test_a_folder_that_lacks_a_game_with_receipts_fails():
    kept, lost = golden("piou-piou-forfeit"), golden("piou-piou")
    save("all/kept.json", kept)
    receipts = save("r.json", [receipt_for(kept, 2), receipt_for(lost, 9)])

    code, output = verify("all", "--receipt", receipts)

    assert code == 1
    assert f"game {lost['id']} has 1 receipt, up to event 9, and no replay" in output
    assert "1 game with receipts and no replay" in output
    last = json.loads(verify("all", "--receipt", receipts, "--json")[1].splitlines()[-1])
    assert (last["id"], last["missing"], last["valid"]) == (lost["id"], True, False)
    save("r.json", [receipt_for(kept, 2), receipt_for(lost, 9, STRANGER)])
    assert verify("all", "--receipt", receipts)[0] == 0


def test_the_broken_rule_is_named_before_the_broken_hash():
    replay = golden("piou-piou")
    drew = first(replay["events"], "drew", count=1)
    drew["data"]["cards"] = ["hen"]

    _, output = verify(save("game.json", replay))

    assert output.splitlines()[1].endswith("top of the pile: expected fox, found hen")
    assert drew["hash"] not in output


def test_a_verdict_says_for_each_seat_what_is_only_the_servers_word():
    _, output = verify(save("game.json", golden("piou-piou-forfeit")))
    assert "the server's word: that this player sent 1 resignation" in output
    assert "Seat 1, bob:" in output


def test_a_verdict_remarks_on_outages_and_reseatings():
    replay = golden("piou-piou")
    remarks = {(remark["seq"], remark["kind"]) for remark in report_on(replay)["remarks"]}
    assert (first(replay["events"], "extended")["seq"], "outage") in remarks
    assert (first(replay["events"], "unseated")["seq"], "reseating") in remarks


def test_a_verdict_remarks_on_a_move_that_was_accepted_late():
    events = golden("piou-piou-forfeit")["events"]
    wait = first(events, "awaited")
    referee = Referee(fold(events[: wait["seq"]]), seed_of(events), wait["data"]["deadline"])
    referee.set_clock(add_millis(wait["data"]["deadline"], 1250))
    seat, table = wait["data"]["seats"][0], referee.table
    referee.move(seat, table.game.default_move(table.state, seat))
    referee.resign(0)

    (remark,) = report_on(replay_of(events[: wait["seq"]] + referee.events, HOUSE))["remarks"]

    assert (remark["seq"], remark["kind"]) == (wait["seq"] + 1, "late_move")
    assert "1.25 s after the deadline" in remark["detail"]
