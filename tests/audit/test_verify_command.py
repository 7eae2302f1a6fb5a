"""`roost verify`, as its users run it."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from roost.cli import main
from tests.audit.forging import HOUSE, STRANGER, changed, golden, receipt_for, rechained, signed

REPLAY = golden("piou-piou-forfeit")
OTHER = golden("cluk-cluk-cancelled")
FORGED = signed(REPLAY, events=rechained(changed(REPLAY["events"], (-1, "data", "winners"), [0])))
ONE, TWO = receipt_for(REPLAY, 2), receipt_for(REPLAY, 9)


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("game.json", REPLAY)


def save(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding)
    return name


def verify(*arguments, stdin=None):
    result = CliRunner().invoke(main, ["verify", *arguments], stdin, catch_exceptions=False)
    return result.exit_code, result.output


def test_a_sound_replay_exits_0_and_says_what_was_left_unchecked():
    code, output = verify("game.json")
    assert (code, output.splitlines()[0]) == (0, "game.json: sound")
    assert "bob wins as everyone else has left." in output
    assert "signer is unchecked" in output
    assert "No player added entropy" in output
    assert "No player added entropy" not in verify(save("other.json", golden("piou-piou")))[1]


def test_an_unsound_replay_exits_1_and_says_where_and_what_was_expected():
    assert verify(save("forged.json", FORGED)) == (
        1,
        "forged.json: not sound; the first bad event is seq 14\n"
        "  seq 14: the result is wrong: expected data.winners to be [1], found [0]\n",
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("page.json", "page.json: not a replay: the file is a web page"),
        ("missing.json", "no such file or directory"),
        ("http://127.0.0.1:8000/v1/games/g/replay", "works offline; download the file first"),
        ("x" * 5000, "file name too long"),
        ("empty", "the folder has no .json or .gz files"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_a_replay_exits_2(name, words):
    save("page.json", "<html>")
    Path("empty").mkdir()
    code, output = verify(name)
    assert code == 2
    assert words in output


@pytest.mark.parametrize("arguments", [["-"], []])
def test_standard_input_is_read_as_a_file_is(arguments):
    code, output = verify(*arguments, stdin=gzip.compress(json.dumps(REPLAY).encode("utf-16")))
    assert (code, output.splitlines()[0]) == (0, "standard input: sound")


def test_standard_input_cannot_be_two_things():
    assert verify("-", "--receipt", "-", stdin="{}")[0] == 2


def test_many_files_and_folders_are_each_judged_and_an_unsound_one_decides_the_exit_code():
    save("all/a.json", OTHER)
    save("all/notes.txt", "no replay")
    save("all/._a.json", "left by an archiver")
    assert verify("game.json", "all")[0] == 0
    save("all/b.json", "")
    assert verify("game.json", "all")[0] == 2
    save("all/more/c.json", FORGED)

    code, output = verify("game.json", "all")

    assert code == 1
    assert "4 files: 2 sound, 1 not sound, 1 not a replay." in output


def test_json_is_one_line_for_each_file():
    _, output = verify("--json", "game.json", save("forged.json", FORGED), save("empty.json", ""))
    sound, forged, empty = map(json.loads, output.splitlines())
    assert (sound["file"], sound["valid"], sound["result"]["winners"]) == ("game.json", True, [1])
    assert (forged["valid"], forged["problems"][0]["seq"]) == (False, 14)
    assert (empty["valid"], empty["error"]) == (False, "bad_json")


def keys_page(*signers):
    since = "2026-12-25T00:00:00.000Z"
    return {"keys": [{"key": s.key, "algorithm": "Ed25519", "since": since} for s in signers]}


def test_a_key_pins_the_signer_however_it_is_given():
    page = save("keys.json", keys_page(STRANGER, HOUSE), "utf-16")
    lines = save("keys.txt", f"{STRANGER.key}\r\n{HOUSE.key}\r\n")
    for key in (HOUSE.key, f" {HOUSE.key.upper()}\n", page, lines):
        code, output = verify("game.json", "--public-key", key)
        assert (code, "which you trust" in output, "unchecked" in output) == (0, True, False)
    assert verify("game.json", "--public-key", STRANGER.key)[0] == 1
    assert verify("game.json", "--public-key", STRANGER.key, "--public-key", HOUSE.key)[0] == 0


@pytest.mark.parametrize(
    ("key", "words"),
    [
        (HOUSE.key[:-1], "a key is 64 hex digits, not 63"),
        ("none.json", "lists no keys"),
        ("game.json", "lists no keys"),
        ("", "--public-key"),
    ],
)
def test_a_key_that_cannot_be_read_stops_the_audit_and_never_unpins_it(key, words):
    save("none.json", keys_page())
    code, output = verify("game.json", "--public-key", key)
    assert code == 2
    assert words in output


ANSWER = {"id": REPLAY["id"], "commitment": "00", "events": [], "receipt": TWO}
REFUSAL = {"code": "stale", "detail": "read it again"}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (ONE, "1 receipt fits"),
        (ANSWER, "1 receipt fits"),
        ([ONE, ANSWER], "2 receipts fit"),
        ({"receipts": [ONE, TWO]}, "2 receipts fit"),
        ("\r\n".join(map(json.dumps, [ONE, None, REFUSAL, ANSWER])), "2 receipts fit"),
        (json.dumps(ONE, indent=2) + json.dumps(ANSWER), "2 receipts fit"),
        ([ONE, receipt_for(OTHER, 1)], "Receipts for 1 game with no replay here were not checked"),
    ],
)
def test_receipts_are_read_however_they_were_kept(content, words):
    code, output = verify("game.json", "--receipt", save("kept", content, "utf-8-sig"))
    assert code == 0
    assert words in output


@pytest.mark.parametrize(
    ("content", "words"),
    [([], "has no receipt"), (REFUSAL, "has no receipt"), ([ONE, {"seq": 1}], "receipt 2 of the")],
)
def test_a_file_without_proper_receipts_stops_the_audit(content, words):
    code, output = verify("game.json", "--receipt", save("kept", content))
    assert code == 2
    assert words in output


def test_each_receipt_is_held_against_its_own_game():
    broken = HOUSE.receipt(OTHER["id"], 2, "0" * 64)
    code, output = verify("game.json", save("b.json", OTHER), "--receipt", save("r", [ONE, broken]))
    assert code == 1
    assert output.startswith("game.json: sound\nb.json: not sound; the first bad event is seq 2")


def test_receipts_that_fit_no_file_at_all_are_never_passed_over():
    receipts = save("r", receipt_for(OTHER, 1))
    code, output = verify("game.json", "--receipt", receipts)
    assert (code, "is from another game" in output) == (1, True)
    assert verify("game.json", "game.json", "--receipt", receipts)[0] == 1


def test_verifying_needs_no_redis_flask_or_http_client():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['redis', 'rq', 'flask', 'gevent', 'httpx']))"
        "\nfrom roost.cli import main; main(['verify', 'game.json'])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
