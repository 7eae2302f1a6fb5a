"""`roost analyse`, as its users run it. No test here depends on the evaluator's weights."""

import csv
import gzip
import io
import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from domain.games.registry import GAMES, VERSIONS
from domain.log.timestamps import timestamp
from domain.table.creation import created_event
from domain.table.referee import Referee
from roost.cli import main
from roost.evidence.verifier.game import replay_of
from tests.audit.forging import HOUSE, golden
from tests.audit.test_verify_command import FORGED, save
from tests.support.processes import roost

CLUCK = '\x1b[2J";=1+1'
BOT = """import domain
def play(position):
    breakpoint()
    return position.snapshot["legal"][0]
def fail(position):
    return 1 / 0
"""


def played(name="ada", seed=3, max_turns=12):
    """A short game against `random`. Each seat plays its last legal move, but clucks if it can."""
    game, secret = GAMES["piou-piou"], bytes([seed]) * 32
    places = [{"kind": "reserved", "name": name}, {"kind": "bot", "name": "random"}]
    options = {"first_seat": 0, "max_turns": max_turns}
    created = created_event("one-id", game, places, options, secret, timestamp(0))
    referee = Referee.for_new_game(created, secret)
    referee.join(name)
    while not (table := referee.table).result:
        seat = table.wait.seats[0]
        moves = {move["type"]: move for move in game.legal_moves(table.state, seat)}
        hatch = {"type": "hatch", "cluck": CLUCK} if "hatch" in moves else None
        referee.move(seat, hatch or moves.get("lay") or [*moves.values()][-1])
    return replay_of(referee.events, HOUSE)


GAME, SHORT, RACE = played(), played(seed=2, max_turns=4), golden("cluk-cluk-abandoned")


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("game.json", GAME)


@pytest.fixture
def set_noise(monkeypatch):
    def change(noise):
        game = GAMES["piou-piou"]
        # The games here are short, so every move is near the turn limit.
        judging = replace(game.evaluator, noise=noise, can_judge=lambda state: True)
        evaluator = None if noise is None else judging
        monkeypatch.setitem(VERSIONS, ("piou-piou", 1), replace(game, evaluator=evaluator))

    return change


def analyse(*arguments, stdin=None):
    words = ["analyse", "--jobs", "1", *map(str, arguments)]
    return CliRunner().invoke(main, words, stdin, catch_exceptions=False)


def as_json(*arguments, stdin=None):
    return json.loads(analyse(*arguments, "--json", stdin=stdin).stdout)


def lines(*replays):
    return "\n".join(map(json.dumps, replays))


def test_one_game_lists_each_decision_and_draw_and_ends_with_the_sentence(set_noise):
    set_noise(0)
    text, analysis = analyse("game.json").stdout, as_json("game.json")["analysis"]
    rows = {int(row[1]): row[2] for row in re.finditer(r"(?m)^ *(\d+) +\S+% +\S+%  (.*)", text)}
    assert {it["mistake"] for it in analysis["decisions"]} == {True, False}
    for decision in analysis["decisions"]:
        cost = f"[MISTAKE: cost {100 * decision['cost']:.1f}; better: "
        assert (cost in rows[decision["seq"]]) == decision["mistake"]
    assert all("[luck" in rows[draw["seq"]].lower() for draw in analysis["draws"])
    assert text.splitlines()[-1] == analysis["summary"]
    assert "\x1b" not in text
    assert r'clucks "\x1b[2J' in text


def test_a_cost_within_the_noise_is_never_called_a_mistake(set_noise):
    set_noise(1)
    text, report = analyse("game.json").stdout, as_json("game.json")
    assert "within the noise" in text
    assert not re.search(r"(?i)mistake\b", text + analyse("game.json", "--at", 8).stdout)
    assert (report["worst_moments"], report["players"][0]["mistakes"]) == ([], 0)


def test_totals_are_those_of_the_games_and_keep_a_player_apart_from_a_bot_of_that_name():
    games = [played("random", seed, 6) for seed in (1, 2)]
    seats = [as_json(stdin=json.dumps(game))["analysis"]["seats"] for game in games]
    report = as_json(stdin=gzip.compress(lines(*games).encode("utf-16")))
    assert "analysis" not in report
    players = {(it["name"], it["kind"]): it for it in report["players"]}
    for seat, kind in enumerate(("player", "bot")):
        player, own = players["random", kind], [game[seat] for game in seats]
        assert (player["games"], player["mistakes"]) == (2, sum(it["mistakes"] for it in own))
        assert player["luck"] == pytest.approx(sum(it["luck"] for it in own) / 2, abs=1e-4)


def test_each_worst_moment_has_a_command_that_opens_it(set_noise):
    set_noise(0)
    save("my games/-all.jsonl", lines(played(max_turns=6), SHORT))
    moments = as_json("my games", "--worst", 3)["worst_moments"]
    rows = csv.DictReader(io.StringIO(analyse("my games", "--csv").stdout))
    assert [it["cost"] for it in moments] == sorted(float(row["cost"]) for row in rows)[:-4:-1]
    for moment in moments:
        assert moment["command"] in analyse("my games").stdout
        position = as_json(*shlex.split(moment["command"])[2:])["position"]
        costs = [it["cost"] for it in position["moves"] if it["move"] == position["played"]]
        assert (position["moves"][0]["move"], costs) == (moment["best"], [moment["cost"]])


def test_the_csv_has_a_row_for_each_decision_and_no_formula():
    save("formula.json", played("=1+1", max_turns=4))
    text = analyse("formula.json", "--csv").stdout_bytes.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    decisions = as_json("formula.json")["analysis"]["decisions"]
    assert [(int(r["seq"]), json.loads(r["move"]), r["mistake"]) for r in rows] == [
        (it["seq"], it["move"], str(it["mistake"])) for it in decisions
    ]
    assert rows[0]["name"] == "'=1+1"


def test_a_bad_file_is_named_and_the_rest_of_a_folder_is_analysed():
    files = {
        "a.json": SHORT,
        "a.evidence.json": {"format": "roost-evidence", "id": "one-id"},
        "again.json": SHORT,
        "same-id.json": played(seed=4, max_turns=2),
        "cancelled.json": golden("cluk-cluk-cancelled"),
        "keys.json": {"keys": []},
        "cut.json": json.dumps(SHORT)[:500],
        "refused.json": {"status": 404, "code": "not_found", "detail": "no such game"},
        "forged.json": FORGED,
    }
    for name, content in files.items():
        save(f"folder/{name}", content)
    done = analyse("folder", "missing.json", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["games"], report["errors"]) == (1, 2, 4)
    left_out = {reason: count for reason, count in report["left_out"].items() if count}
    assert left_out == {"duplicate": 1, "never_started": 1, "other_file": 1}
    assert "folder/forged.json: not sound at event 14" in done.stderr
    for name in ("folder/cut.json", "folder/refused.json", "missing.json"):
        assert f"{name}: not a replay" in done.stderr


def test_an_export_may_begin_with_a_game_that_the_server_could_not_read():
    done = analyse(stdin=lines({"id": "lost", "error": "damaged"}, SHORT))
    assert (done.exit_code, done.stdout.splitlines()[0]) == (2, "Piou Piou (one-id)")
    assert done.stderr.startswith("standard input, line 1: not a replay")


def test_a_game_that_never_started_says_so():
    done = analyse(stdin=json.dumps(golden("cluk-cluk-cancelled")))
    assert (done.exit_code, done.output.splitlines()[-1]) == (0, "the game never started")


def test_a_game_with_no_evaluator_is_left_out(set_noise):
    set_noise(None)
    done = analyse("game.json")
    assert (done.exit_code, "has no evaluator" in done.stderr) == (2, True)
    report = as_json("game.json", save("race.json", RACE))
    assert (report["games"], report["left_out"]["no_evaluator"]) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("short.json --at 9", "the nearest decisions are at 8 (seat 0) and 11 (seat 1)"),
        ("short.json --at 999", "the log ends at seq"),
        ("short.json --at 8 --seat 1", "awaits seat 0; the nearest decision is at 11 (seat 1)"),
        ("short.json race.json --at 8", "give --game ID or --line N"),
        ("short.json --game other", "no game with the id 'other'"),
        ("short.json --bot random", "need --at SEQ"),
        ("short.json --at 8 --bot nobody", "'nobody' is no house bot"),
        ("short.json --json --csv", "not both"),
    ],
)
def test_a_wrong_request_names_its_cause(arguments, message):
    save("short.json", SHORT)
    save("race.json", RACE)
    done = analyse(*arguments.split())
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr


def test_any_awaited_seat_of_a_race_can_be_chosen():
    paths = "game.json", save("race.json", RACE), "--game", RACE["id"]
    first = as_json(*paths)["analysis"]["decisions"][0]
    other = 1 - first["seat"]
    position = as_json(*paths, "--at", first["seq"], "--seat", other, "--bot", "random")["position"]
    assert (position["seat"], position["played"]) == (other, None)
    assert position["bot_move"] in [it["move"] for it in position["moves"]]


@pytest.mark.slow
def test_a_bot_runs_in_this_process_beside_its_authors_domain_module():
    save("domain.py", "WORD = 'mine'")
    save("my_bot.py", BOT)
    command = [sys.executable, "-m", "roost", "analyse", "game.json", "--at", "8", "--bot"]
    typed = "p domain.WORD, position.snapshot['seq']\ncontinue\n"
    done = subprocess.run([*command, "my_bot:play"], input=typed, capture_output=True, text=True)
    assert "('mine', 8)" in done.stdout
    assert (done.returncode, done.stdout.count("chosen by my_bot:play")) == (0, 1)
    done = subprocess.run([*command, "my_bot.py:fail"], capture_output=True, text=True)
    assert re.search(r"line 6, in fail\n(.*\n)+ZeroDivisionError", done.stderr)
    assert (done.returncode, "chosen by" in done.stdout) == (1, False)


@pytest.mark.slow
def test_a_program_is_asked_for_its_move():
    code = "import json; print(json.dumps(json.loads(input())['snapshot']['legal'][-1]))"
    bot = f"exec:{shlex.join([sys.executable, '-c', code])}"
    done = roost("analyse", "game.json", "--at", 8, "--bot", bot, "--json")
    assert json.loads(done.stdout)["position"]["bot_move"]["type"] == "discard"


@pytest.mark.slow
def test_several_processes_give_what_one_gives_and_a_closed_pipe_ends_quietly():
    save("all.jsonl", lines(*(played(seed=seed, max_turns=8) for seed in range(70))))
    done = roost("analyse", "all.jsonl", "--csv", "--jobs", 2)
    assert done.stdout.splitlines() == analyse("all.jsonl", "--csv").stdout.splitlines()
    command = f"{shlex.quote(sys.executable)} -m roost analyse all.jsonl --csv --jobs 2 | head -300"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (len(done.stdout.splitlines()), done.stderr) == (300, "")
