"""`roost verify` on JSON Lines, and on several cores."""

import gzip
import json

import pytest

from tests.audit.test_verify_command import FORGED, OTHER, REPLAY, verify

LINES = [json.dumps(replay) for replay in (REPLAY, OTHER, FORGED)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_line_is_judged_however_the_file_was_saved(encoding, pack):
    text = "\r\n".join([LINES[0], "", LINES[1], "<html>", LINES[2]])

    code, output = verify(stdin=pack(text.encode(encoding)))

    assert code == 1
    assert "standard input, line 3: sound" in output
    assert "standard input, line 4: not a replay: the file is a web page" in output
    assert "standard input, line 5: not sound; the first bad event is seq 14" in output
    assert "4 replays: 2 sound, 1 not sound, 1 not a replay." in output


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_that_break_off_are_never_called_sound(pack):
    code, output = verify(stdin=pack("\n".join(LINES[:2] * 20).encode())[:-30])
    assert (code, "truncated" in output) == (2, True)


@pytest.mark.slow
def test_several_processes_give_what_one_gives_in_the_same_order():
    lines = "\n".join(LINES * 60)
    code, output = verify("--json", "--jobs", "2", stdin=lines)
    assert (code, output) == verify("--json", "--jobs", "1", stdin=lines)
    assert [json.loads(line)["line"] for line in output.splitlines()] == list(range(1, 181))


def test_a_list_of_replays_is_refused_with_the_way_to_mend_it():
    code, output = verify(stdin=json.dumps([REPLAY, OTHER]))
    assert (code, "put one replay on each line" in output) == (2, True)
