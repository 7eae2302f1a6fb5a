"""A bot that asks is told how each game ended, and nothing that it does then changes a result."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from domain.bots import heuristic, random
from roost.arena.game import play_game
from roost.arena.schedule import Match
from roost.bots import tell
from roost.cli import starter
from tests.arena.test_isolated_bots import PROGRAM, RECORDER, lines
from tests.support import manual
from tests.support.processes import eventually, roost

MATCH = Match("piou-piou", ("a:bot", "heuristic"), 6, seed=1)

# It runs as a function or as a program. `{move}` and `{end}` are what else it does.
LISTENER = """
import json, os, random, sys, time
from types import SimpleNamespace
def play(position):
    {move}
    return position.snapshot["legal"][0]
def on_game_end(position):
    print(json.dumps([position.snapshot, position.events]), file=open("told", "a"), flush=True)
    {end}
play.on_game_end = on_game_end
if __name__ == "__main__":
    print('{{"on_game_end": true}}', flush=True)
    games = {{}}
    for turn in map(json.loads, sys.stdin):
        snapshot = turn["snapshot"]
        games.setdefault(snapshot["id"], []).extend(turn["events"])
        position = SimpleNamespace(snapshot=snapshot, events=games[snapshot["id"]])
        answer = (on_game_end if snapshot["result"] else play)(position)
        print(json.dumps(answer or {{}}), flush=True)
"""

either_kind = pytest.mark.parametrize("spec", ["bot:play", PROGRAM], ids=["function", "program"])


def listener(move="pass", end="pass"):
    return LISTENER.format(move=move, end=end)


def told():
    return [json.loads(line) for line in Path("told").read_text().splitlines()]


def games_told():
    return [snapshot["id"] for snapshot, _ in told()]


def first_move(position):
    return position.snapshot["legal"][0]


def resigns(position):
    return {"type": "resign"}


def outcomes(bot, games, rival=heuristic):
    return [play_game(MATCH, [bot, rival], number)[0] for number in range(games)]


@either_kind
def test_it_gets_its_seats_final_position_and_no_secret(start, spec):
    bot = start(spec, listener())
    games = [play_game(MATCH, [bot, heuristic], number) for number in range(2)]
    for (outcome, log), (snapshot, events) in zip(games, told(), strict=True):
        assert (snapshot["you"], snapshot["legal"]) == (outcome.seat_of(0), [])
        assert snapshot["result"]["winners"] == log[-1]["data"]["winners"]
        assert [event["hash"] for event in events] == [event["hash"] for event in log]
        assert log[-1]["data"]["seed"] not in Path("told").read_text()
        assert {e["data"]["cards"] for e in events if e["type"] == "shuffled"} == {None}
        assert (outcome.of(0).faults, outcome.of(0).end_problem) == (0, None)


@either_kind
def test_it_is_told_of_a_game_that_it_forfeited_by_dying(start, spec):
    [outcome] = outcomes(start(spec, listener(move="os._exit(1)")), 1)
    [(snapshot, events)] = told()
    assert (outcome.of(0).forfeited, snapshot["result"]["reason"]) == (True, "forfeit")
    assert len(events) == snapshot["seq"]


@either_kind
def test_it_is_told_of_a_game_that_ended_before_its_first_turn(start, spec):
    bot = start(spec, listener())
    numbers = sorted(range(2), key=lambda number: MATCH.seating(number)[0] == 0)
    for number in numbers:
        play_game(MATCH, [bot, resigns], number)
    assert games_told() == [MATCH.game_id(number) for number in numbers]


@pytest.mark.parametrize(
    ("spec", "end", "problem"),
    [
        ("bot:play", "raise KeyError('late')", "KeyError: 'late'"),
        ("bot:play", "os._exit(3)", "exit status 3"),
        (PROGRAM, "os._exit(3)", "exit status 3"),
        (PROGRAM, "return [1]", "printed [1]; answer a game's end with {}"),
    ],
)
def test_a_failure_is_reported_and_changes_no_result(start, spec, end, problem):
    played = outcomes(start(spec, listener(end=end)), 2)
    for outcome, expected in zip(played, outcomes(first_move, 2), strict=True):
        assert problem in outcome.of(0).end_problem
        assert replace(outcome.of(0), end_problem=None) == expected.of(0)
    assert len(told()) == 2


@pytest.mark.slow
def test_a_bot_that_always_hangs_is_told_no_more_and_plays_on(start):
    played = outcomes(start(PROGRAM, listener(end="time.sleep(60)"), seconds=0.5), 5)
    problems = [outcome.of(0).end_problem for outcome in played]
    assert all("hung" in problem for problem in problems[:3])
    assert ("told no more" in problems[2], problems[3:], len(told())) == (True, [None] * 2, 3)
    assert [(o.of(0).faults, o.of(0).timeouts) for o in played] == [(0, 0)] * 5


def test_a_program_that_does_not_ask_reads_only_its_turns(start):
    bot = start(PROGRAM, RECORDER.format("pass"))
    outcomes(bot, 2, resigns)
    outcomes(bot, 1)
    assert all(turn["snapshot"]["legal"] for turn in lines())
    assert {tuple(turn) for turn in lines()} == {("snapshot", "events", "seed", "finished")}


def test_a_program_may_say_that_it_does_not_ask(start):
    bot = start(PROGRAM, listener().replace('"on_game_end": true', '"on_game_end": false'))
    outcome, _ = play_game(MATCH, [bot, heuristic], 0)
    assert (outcome.of(0).faults, Path("told").exists()) == (0, False)


def test_a_greeting_may_come_long_before_the_first_turn_and_from_windows(start):
    script = (
        r"""printf '\357\273\277{ "on_game_end":true }\r\n'; touch ready; """
        """read l; echo '{"type": "resign"}'; read l; echo "$l" > end; echo {}; read l"""
    )
    bot = start(f"exec:sh -c {shlex.quote(script)}")
    bot.start()
    eventually(Path("ready").exists)
    [outcome] = outcomes(bot, 1)
    assert (outcome.of(0).faults, outcome.of(0).end_problem) == (0, None)
    assert json.loads(Path("end").read_text())["snapshot"]["result"]["reason"] == "forfeit"


def test_an_object_asks_by_a_method_and_not_by_answering_to_every_name():
    class Learner(list):
        def on_game_end(self, position):
            self.append(position)

    class Proxy:
        def __getattr__(self, name):
            raise KeyError(name)

    learner = Learner()
    assert (tell(learner, "final"), learner) == (None, ["final"])
    assert tell(Proxy(), "final") is tell(random, "final") is None


@pytest.mark.slow
def test_using_up_random_numbers_at_the_end_changes_no_seeded_game(folder):
    move = "return random.choice([position.random, random]).choice(position.snapshot['legal'])"
    source = listener(move, "random.random(); position.random.random(); 1 / 0")
    played = []
    for text in (source, source.replace("play.on_game_end =", "_ =")):
        folder({"bot.py": text})
        flags = "--games", 4, "--seed", 1, "--jobs", 1, "--no-luck", "--replays", "saved"
        done = roost("arena", "cluk-cluk", "bot:play", "bot:play", *flags)
        logs = [json.loads(file.read_text())["events"] for file in sorted(Path("saved").iterdir())]
        played.append((done.stdout, logs))
        assert done.stderr.count("In on_game_end after game") == (2 if text == source else 0)
    assert played[0] == played[1]
    assert len(told()) == 8


@pytest.mark.slow
def test_the_starters_and_the_manuals_example_are_told_in_a_tournament(folder):
    text = manual.page("bots.md")
    example = re.search(r"```python\n(def on_game_end.*?)```", text, re.DOTALL)[1]
    python, javascript = (
        CliRunner().invoke(starter.command, [name, "-"]).stdout for name in ("python", "javascript")
    )
    hook = "play.onGameEnd = ({ snapshot }) => console.error(snapshot.id, 'won or lost');\n"
    fails = "play.on_game_end = lambda position: 1 / 0\n"
    folder(
        {
            "class/ada/bot.py": python + example,
            "class/grace/bot.js": javascript + hook,
            "class/fails/run": "exec python3 program.py",
            "class/fails/program.py": python.replace("def main", f"{fails}def main"),
        }
    )
    flags = "--games", 6, "--jobs", 1, "--no-luck", "--out", "out", "--json"
    done = roost("tournament", "piou-piou", "class", *flags)
    assert [row["faults"] for row in json.loads(done.stdout)["standings"]] == [0, 0, 0]
    for name in ("ada", "grace"):
        log = Path(f"out/errors/{name}.log").read_text()
        assert len(re.findall(r"piou-piou-\d (won|lost)", log)) == 4
    assert Path("out/errors/fails.log").read_text().count("In on_game_end after game") == 4
    assert "fails: In on_game_end after game" in done.stderr
