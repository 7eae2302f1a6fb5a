"""Records that the client of release 1.1 kept while a server lied to it."""

import json
from pathlib import Path

import pytest

from tests.audit.test_verify_command import verify

FOLDER = Path(__file__).parent / "records_1_1"


def files_of(case, *, with_record=True):
    record = ["--receipt", str(FOLDER / case / "ada.record.jsonl")] if with_record else []
    keys = ["--public-key", str(FOLDER / case / "keys.json")]
    return [str(FOLDER / case / "game.json.gz"), *keys, *record]


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("stale-join", "ada sent the same entropy before and after bob joined"),
        ("false-refusal", "ada sent a legal move, and then another for the same step"),
    ],
)
def test_the_lie_is_a_caution_that_fails_a_strict_audit(case, words):
    code, output = verify(*files_of(case))
    assert (code, output.splitlines()[0].endswith(": sound, with 1 caution")) == (0, True)
    assert words in output
    assert verify(*files_of(case), "--strict")[0] == 1
    assert verify(*files_of(case, with_record=False), "--strict")[0] == 0


@pytest.mark.parametrize("with_record", [False, True])
def test_a_deal_that_was_picked_is_never_called_proved(with_record):
    report = json.loads(verify(*files_of("stale-join", with_record=with_record), "--json")[1])
    assert "nobody picked" not in str(report)
    assert "learn this seat's entropy early" in report["seats"][1]["unproved"][-1]


def test_the_totals_count_the_cautions():
    output = verify(*files_of("stale-join"), *files_of("false-refusal"))[1]
    assert "2 files: 2 sound (with 2 cautions in 2 of them), 0 not sound" in output
