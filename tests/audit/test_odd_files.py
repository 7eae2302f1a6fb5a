"""`roost verify` on junk, on huge files and when it fails itself: the exit status is never 1."""

import gzip
import io
import json
import os
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool

import pytest

from roost.evidence.verifier.game import NotAReplay
from roost.evidence.verifier.game.saved_json import streamed_series
from roost.evidence.verifier.ladder.folder import read_download
from tests.audit.forging import golden
from tests.audit.test_ladder_vectors import save, vector
from tests.lying.ladders import verify

FILES = vector("all-joined")["files"]
RECORDS = FILES["events.jsonl"]
GAME = next(name for name in FILES if name.startswith("games/") and "evidence" not in name)
REPLAY = json.dumps(golden("piou-piou-forfeit")).encode() + b"\n"
BLANKS = gzip.compress(b" " * (1 << 20))


def lines(values, **style):
    return "".join(json.dumps(value, **style) + "\n" for value in values)


def series(raw, value_limit, limit):
    return list(streamed_series(io.BufferedReader(io.BytesIO(raw)), value_limit, limit))


LOG = lines(RECORDS).encode()
SAVED = {
    "gzip": gzip.compress(LOG),
    "BOM and CRLF": lines(RECORDS).replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip of UTF-16": gzip.compress(lines(RECORDS).encode("utf-16")),
    "UTF-32 with no BOM": lines(RECORDS).encode("utf-32-be"),
    "as jq prints it": lines(RECORDS, indent=2).encode(),
    "on one line": LOG.replace(b"\n", b""),
}


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path, FILES)


@pytest.mark.parametrize("way", SAVED)
def test_a_log_that_was_only_saved_another_way_is_sound(folder, way):
    (folder / "events.jsonl").write_bytes(SAVED[way])
    (folder / "evidence.jsonl").write_bytes(SAVED[way])
    download = read_download(str(folder))
    assert download.records == download.evidence == RECORDS
    (folder / "evidence.jsonl").unlink()
    assert verify("--ladder", folder)[0] == 0


@pytest.mark.parametrize("indent", [None, 1])
def test_a_series_is_the_same_wherever_its_reads_end(indent):
    values = [{"n": n, "text": "é🐔\n" * (n % 3)} for n in range(200)]
    raw = lines(values, indent=indent).encode()
    for limit in range(75, 140):
        assert series(raw, limit, len(raw)) == values
    with pytest.raises(NotAReplay, match="larger than the limit"):
        series(raw, 100, len(raw) - 1)
    with pytest.raises(NotAReplay, match=f"broken at line {len(raw.splitlines()) + 1}, column 6"):
        series(raw + b'{"a" 1}\n', 100, 1 << 20)


@pytest.mark.parametrize(
    "order", [[1, 2, 3], [0, 1, 3, 4], [0, 1, 1, 2], [0, 2, 1, 3], [0, 1, 2]], ids=str
)
def test_records_that_were_dropped_repeated_or_swapped_are_not_sound(folder, order):
    (folder / "events.jsonl").write_text(lines(RECORDS[n] for n in order))
    assert verify("--ladder", folder)[0] == 1


def test_a_log_is_read_only_up_to_the_first_object_that_is_not_the_next_record(folder):
    (folder / "events.jsonl").write_bytes(LOG + b"{}\nnever read")
    assert read_download(str(folder)).records == [*RECORDS, {}]
    assert verify("--ladder", folder)[0] == 1


def test_a_ladders_evidence_may_be_missing_or_empty_or_skip_records(folder):
    assert read_download(str(folder)).evidence is None
    for evidence in ([], [{"seq": 2}, {"seq": 5, "more": True}]):
        (folder / "evidence.jsonl").write_text(lines(evidence))
        assert read_download(str(folder)).evidence == evidence


UNREADABLE = [
    ("events.jsonl", b"", "the file is empty"),
    ("events.jsonl", b"{}\n" * 1000, "value 1 of the file is not a ladder's record"),
    ("events.jsonl", LOG + b"null", f"value {len(RECORDS) + 1} of the file is not"),
    ("events.jsonl", b"<html>", "a web page"),
    ("events.jsonl", b"[" * 100_000, "nested more than 16 deep"),
    ("events.jsonl", b'{"seq": "' + b"x" * (3 << 20), "no value ends within 1 MiB of line 1"),
    ("events.jsonl", BLANKS * 5000, "no value ends within 1 MiB"),
    ("events.jsonl", LOG[:-9], "truncated"),
    ("events.jsonl", gzip.compress(LOG)[:-9], "truncated"),
    ("events.jsonl", gzip.compress(LOG)[:-8] + bytes(8), "damaged"),
    ("events.jsonl", LOG + b"\xff", "not UTF-8"),
    ("evidence.jsonl", b'{"seq": 3}\n{"seq": 3}', "not an object with a seq above 3"),
    ("evidence.jsonl", b"{}", "not an object with a seq above 0"),
    ("ladder.json", b'{"code": "not_found"}', "it has no standings"),
    ("keys.json", BLANKS * 5, "larger than the limit of 4 MiB"),
    (GAME, REPLAY[:-9], "truncated"),
]


@pytest.mark.parametrize(
    ("name", "content", "words"), UNREADABLE, ids=[f"{case[0]}: {case[2]}" for case in UNREADABLE]
)
def test_an_unreadable_file_of_a_ladder_is_refused_in_a_line(folder, name, content, words):
    (folder / name).write_bytes(content)
    status, text = verify("--ladder", folder)
    assert (status, text.count("\n")) == (2, 1), text
    assert name in text
    assert words in text


@pytest.mark.parametrize("junk", [b"junk\n", b'{"format": "roost-replay"}\n'])
def test_junk_among_replays_gets_a_few_lines(tmp_path, junk):
    (tmp_path / "some").write_bytes(REPLAY + junk * 100 + REPLAY)
    status, text = verify(tmp_path / "some", "--jobs", 1)
    assert (status, "line 102: sound" in text, "95 more lines" in text) == (2, True, True)

    (tmp_path / "many").write_bytes(REPLAY + junk * 300_000)
    status, text = verify(tmp_path / "many", "--jobs", 1)
    assert (status, "read only to line 10002" in text) == (2, True)
    assert text.count("\n") < 12


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (MemoryError, "not enough memory"),
        (BrokenProcessPool, "a worker process died"),
        (RecursionError, "RecursionError"),
    ],
)
def test_a_failure_of_the_verifier_is_no_verdict(folder, monkeypatch, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr("roost.evidence.verifier.game.verifying.audit", fail)
    for arguments in (["--ladder", folder], [folder / GAME]):
        status, text = verify(*arguments)
        assert (status, words in text) == (2, True), text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces `ulimit -v`")
def test_under_a_cap_on_memory_a_gzipped_log_is_sound_and_huge_files_get_no_verdict(folder):
    def capped(*arguments):
        script = 'ulimit -v 1000000 && exec "$@"'
        command = ["sh", "-c", script, "sh", sys.executable, "-m", "roost", "verify", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stderr

    (folder / "events.jsonl").write_bytes(gzip.compress(LOG))
    assert capped("--ladder", folder)[0] == 0
    os.truncate(folder / "keys.json", 3 << 30)
    assert capped("--ladder", folder)[0] == 2

    (folder / "replays").write_bytes(REPLAY * 200)
    (folder / "strings").write_bytes(gzip.compress(b'["ab"' + b',"ab"' * 20_000_000 + b"]", 1))
    status, errors = capped(folder / "replays", folder / "strings", "--jobs", "2")
    assert (status, "not enough memory" in errors) == (2, True)
