"""A log from a newer release is refused as too new. It is neither played nor called damaged."""

import json

import pytest

from domain.errors import TooNew
from domain.table.state import fold
from roost.evidence.verifier.game import read_replay, replay_of
from roost.evidence.verifier.log import audit
from tests.audit.forging import HOUSE, LIMIT, changed, golden, rechained, signed

REPLAY = golden("piou-piou-forfeit")
CREATED = REPLAY["events"][0]["data"]


def log_with(**fields):
    return rechained(changed(REPLAY["events"], (0, "data"), {**CREATED, **fields}))


@pytest.mark.parametrize(
    ("fields", "lacking"),
    [
        ({"format": 2, "seats": "in another shape"}, "log format 2"),
        ({"rules": 2}, "version 2 of the rules of Piou Piou"),
        ({"game": "chess"}, "the game 'chess'"),
        ({"game": "\x1b[2J"}, r"the game '\x1b[2J'"),
        ({"options": {**CREATED["options"], "jokers": 2}}, "the option 'jokers'"),
    ],
)
def test_whatever_reads_a_newer_log_says_what_it_lacks(fields, lacking):
    log = log_with(**fields)
    file = json.dumps(signed(REPLAY, events=log)).encode()
    for read, *args in (
        (fold, log),
        (audit, log),
        (replay_of, log, HOUSE),
        (read_replay, file, LIMIT),
    ):
        with pytest.raises(TooNew) as caught:
            read(*args)
        assert f"too new for this Roost, which lacks {lacking};" in str(caught.value)


@pytest.mark.parametrize("field", ["format", "rules"])
@pytest.mark.parametrize("version", [0, -1, "2", True, None, 2.5, 2**53])
def test_a_version_that_no_release_could_write_is_damage(field, version):
    problem = audit(log_with(**{field: version}))[0]
    assert problem["seq"] == 1
    assert f"malformed: data.{field} " in problem["detail"]


@pytest.mark.parametrize("option", CREATED["options"])
def test_a_log_may_not_lack_an_option_that_its_rules_always_had(option):
    options = {name: value for name, value in CREATED["options"].items() if name != option}
    assert audit(log_with(options=options))[0]["seq"] == 1
