"""`roost verify` with an evidence file and a client's record."""

import gzip
import json
from pathlib import Path

import pytest

from roost.evidence.verifier.game import Saved
from roost.evidence.verifier.game import verify as report_on
from tests.audit.evidence_vectors import Table, saved_vectors, vectors
from tests.audit.forging import HOUSE, changed, golden, paths
from tests.audit.test_verify_command import save, verify

CASES = saved_vectors()
HONEST, SWAPPED = CASES["all-signed"], CASES["move-swapped"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(case, *options):
    arguments = [save("game.json", case["replay"]), "--public-key", *case["keys"], *options]
    if case["evidence"]:
        save("game.evidence.json", case["evidence"])
    if case["record"]:
        arguments += ["--receipt", save("record.jsonl", "\n".join(map(json.dumps, case["record"])))]
    return verify(*arguments)


def test_the_saved_vectors_are_those_that_the_script_makes():
    assert vectors() == CASES


@pytest.mark.parametrize("name", CASES)
def test_each_vector_gets_its_verdict(name):
    expected = CASES[name]["expected"]
    code, output = run(CASES[name], "--json")
    report = json.loads(output)

    assert (code, report["replay_valid"]) == (0 if expected["sound"] else 1, True)
    if expected["sound"]:
        assert run(CASES[name], "--strict")[0] == (1 if expected["cautions"] else 0)
        assert expected == {
            "sound": True,
            "signed": report["signed"],
            "cautions": len(report["cautions"]),
            "stand_ins": [seq for seat in report["seats"] for seq in seat["stand_ins"]],
            "safe_deals": [
                s["seat"] for s in report["seats"] if "nobody picked" in str(s["proved"])
            ],
            "remarks": [remark["kind"] for remark in report["remarks"]],
        }
    else:
        assert report["problems"][0]["seq"] == expected["seq"]


def test_a_resignation_without_the_seats_key_is_the_first_thing_said():
    lines = run(CASES["resignation-by-stand-in"])[1].splitlines()
    assert lines[1].startswith("  Caution: ada's resignation (seq 10) is not signed by the seat's")
    assert (
        "Caution: ada's resignation" in verify("game.json", save("b.json", golden("piou-piou")))[1]
    )


def test_only_a_player_who_saw_every_other_join_is_sure_of_the_deal():
    def is_sure(table):
        files = table.resign().files()
        saved = Saved(requests=[item["statement"] for item in table.statements])
        seats = report_on(files["replay"], evidence=files["evidence"], saved=saved)["seats"]
        return ["nobody picked the deal" in " ".join(seat["proved"]) for seat in seats]

    slipped_in = Table()
    seen = {"seq": 1, "hash": slipped_in.game.table.hash}

    assert is_sure(Table().start()) == [False, True]
    assert is_sure(slipped_in.join("ada").join("bob", seen=seen)) == [False, False]


@pytest.mark.parametrize(
    "names",
    [["a", "e"], ["e", "a"], ["a", "other", "e"], ["e", "other", "a"], ["both"], ["."]],
    ids=" ".join,
)
def test_evidence_is_matched_by_its_content_wherever_it_is(names):
    save("a", SWAPPED["replay"])
    save("other", golden("piou-piou"))
    Path("e").write_bytes(gzip.compress(json.dumps(SWAPPED["evidence"], indent=1).encode("utf-16")))
    save("both", f"{json.dumps(SWAPPED['replay'])}\n{json.dumps(SWAPPED['evidence'])}\n")
    save("x/1.json", SWAPPED["replay"])
    save("x/1.evidence.json", SWAPPED["evidence"])

    code, output = verify(*names)

    assert code == 1
    assert "seq 10: ada's move is not what was signed" in output
    assert ": not a replay" not in output


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<html>", "its evidence, game.evidence.json: the file is a web page"),
        ({"code": "not_found", "detail": "no such game"}, "an error from the server"),
        ({**HONEST["evidence"], "version": 2}, "newer format"),
    ],
)
def test_evidence_that_cannot_be_read_gives_no_verdict(content, words):
    code, output = run({**HONEST, "evidence": content})
    assert (code, words in output) == (2, True)


def test_evidence_without_its_replay_is_not_passed_over():
    code, output = verify(save("e.json", HONEST["evidence"]))
    assert (code, "the evidence that goes beside a replay" in output) == (2, True)


def test_no_value_of_an_evidence_file_can_be_changed_even_by_the_server():
    case = CASES["late-move"]
    body = {name: value for name, value in case["evidence"].items() if name != "signature"}
    for path in paths(body):
        for value in (-1, "x", {}, None):
            altered = changed(body, path, value)
            if path[0] not in ("key", "version") and altered != body:
                report = report_on(case["replay"], evidence=HOUSE.sign("evidence", altered))
                assert not report["valid"], (path, value)
