"""`roost verify --ladder` on the test vectors, and on damaged and re-saved folders."""

import json
from pathlib import Path
from random import Random

import pytest

from tests.audit.ladder_vectors import FOLDER, signed_anew
from tests.lying.ladders import verify

VECTORS = sorted(FOLDER.glob("*.json"))


def vector(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def save(folder, files, **style):
    for name, value in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix != ".txt":
            value = "\n".join(map(json.dumps, value if path.suffix == ".jsonl" else [value]))
        path.write_text(value, **{"encoding": "utf-8", **style})
    return folder


@pytest.mark.parametrize("path", VECTORS, ids=lambda path: Path(path).stem)
def test_each_vector_gets_its_verdict(path, tmp_path):
    case = json.loads(path.read_text())
    arguments = ["--ladder", save(tmp_path / "ladder", case["files"]), "--json"]
    if case["kept"]:
        arguments += ["--checkpoint", save(tmp_path, {"kept.jsonl": case["kept"]}) / "kept.jsonl"]
    status, text = verify(*arguments, "--public-key", *case["keys"])
    report, expected = json.loads(text), case["expected"]
    assert (status, report["valid"]) == (0 if expected["sound"] else 1, expected["sound"]), text
    if not expected["sound"]:
        first = report["problems"][0]
        assert (first["rule"], first["game"]) == (expected["rule"], expected["game"]), text


def test_a_folder_that_was_saved_again_on_windows_is_still_sound(tmp_path):
    save(tmp_path, vector("all-joined")["files"], encoding="utf-16", newline="\r\n")
    status, text = verify("--ladder", tmp_path, "--checkpoint", tmp_path / "checkpoint.txt")
    assert status == 0, text
    assert "the log extends 1 saved checkpoint" in text
    assert "The signer is unchecked" in text


def test_what_is_no_download_is_refused_in_a_line(tmp_path):
    status, text = verify("--ladder", tmp_path)
    assert (status, "roost ladder download" in text) == (2, True)
    save(tmp_path, vector("all-joined")["files"] | {"checkpoint.txt": "<html>"})
    status, text = verify("--ladder", tmp_path)
    assert (status, "checkpoint.txt: it is not a ladder's checkpoint" in text) == (2, True)


def test_a_signed_log_of_nonsense_gets_a_verdict(tmp_path):
    random, case = Random(0), vector("all-joined")
    odd = [None, True, -1, 0, 7, "", "ada", "../x", [], [9], [1, 1, 1], ["ada", "ada"], ["x", "y"]]
    for _ in range(80):
        files = json.loads(json.dumps(case["files"]))
        record = random.choice(files["events.jsonl"])
        field = random.choice(sorted(record.keys() - {"seq"}))
        record[field] = random.choice([each for each in odd if each != record[field]])
        signed_anew(files, with_standings=False)
        status, text = verify("--ladder", save(tmp_path, files))
        assert status == (2 if "too new" in text else 1), (record, text)
