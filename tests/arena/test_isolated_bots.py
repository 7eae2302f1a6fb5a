"""Bots in their own processes: the lines that they get, and what their failures cost."""

import json
import shlex
import sys
from pathlib import Path
from random import Random

import pytest

from domain.bots import heuristic, random
from roost.arena.game import play_game
from roost.arena.schedule import Match
from roost.bots import Position

MATCH = Match("piou-piou", ("a:bot", "heuristic"), 2, seed=1)
PROGRAM = f"exec:{shlex.quote(sys.executable)} -S bot.py"

RECORDER = """
import json, os, sys
for line in sys.stdin:
    print(line, end="", file=open("lines", "a"))
    turn = json.loads(line)
    count = len(open("lines").readlines())
    {}
    print(json.dumps(turn["snapshot"]["legal"][0]), flush=True)
"""


def play(bot, number=0):
    return play_game(MATCH, [bot, heuristic], number)[0].of(0)


def lines():
    return [json.loads(line) for line in Path("lines").read_text().splitlines()]


def test_a_program_gets_each_event_once_and_hears_of_games_that_have_ended(start):
    bot = start(PROGRAM, RECORDER.format("print('thinking', file=sys.stderr)"))
    assert play(bot).faults == 0
    seqs = []
    for turn in lines():
        seqs += [event["seq"] for event in turn["events"]]
        assert seqs == [*range(1, turn["snapshot"]["seq"] + 1)]
    events = [event for turn in lines() for event in turn["events"]]
    assert {e["data"]["cards"] for e in events if e["type"] == "shuffled"} == {None}
    assert bot.errors == b"thinking\n" * len(lines())
    play(bot, 1)
    assert [game for turn in lines() for game in turn["finished"]] == ["piou-piou-1"]


def test_a_program_that_dies_loses_one_move_and_gets_the_whole_log_again(start):
    seat = play(start(PROGRAM, RECORDER.format("if count in (2, 3, 5, 6): os._exit(1)")))
    assert (seat.faults, seat.forfeited) == (4, False)
    from_the_start = [n for n, turn in enumerate(lines(), 1) if turn["events"][0]["seq"] == 1]
    assert from_the_start == [1, 3, 4, 6, 7]


def test_a_log_that_was_restored_to_an_earlier_point_is_sent_again(start):
    bot = start(PROGRAM, RECORDER.format("pass"))
    for hashes in ("ab", "abc", "abxy"):
        snapshot = {"id": "g", "legal": [{"type": "lay"}]}
        bot(Position(snapshot, [{"hash": letter} for letter in hashes], Random()))
    sent = [("".join(e["hash"] for e in turn["events"]), turn["finished"]) for turn in lines()]
    assert sent == [("ab", []), ("c", []), ("abxy", ["g"])]


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("read l; exit 3", "ended its process, with exit status 3"),
        ("kill -9 $$", "killed by signal 9"),
        ("sleep 60 & exit 0", "ended its process"),
        ("read l; echo hello; read l", "printed 'hello', which is not JSON"),
        (r"read l; printf '\377\n'; read l", "which is not JSON"),
        ("read l; echo [1]; read l", "printed [1], which is not a legal move"),
        ("read l; exec yes", "printed more than one line"),
        ("read l; exec cat /dev/zero", "flooded its output"),
        ("cat /dev/zero >&2 & wait", "flooded its output"),
    ],
)
def test_three_failures_in_a_row_forfeit_the_game(start, script, problem):
    seat = play(start(f"exec:sh -c {shlex.quote(script)}"))
    assert (seat.faults, seat.timeouts, seat.forfeited, seat.rank) == (3, 0, True, 2)
    assert problem in seat.first_fault


def test_a_program_that_hangs_and_ignores_sigterm_forfeits(start):
    seat = play(start("""exec:sh -c 'trap "" TERM; read l; sleep 60'""", seconds=0.05))
    assert (seat.faults, seat.timeouts, seat.forfeited) == (3, 3, True)
    assert "hung: it did not answer within 0.05 s" in seat.first_fault


def test_a_programs_start_is_not_part_of_its_first_move(start):
    script = """sleep 1; read l; echo '{"type": "resign"}'; read l"""
    assert play(start(f"exec:sh -c {shlex.quote(script)}", seconds=0.8)).faults == 0


def test_a_program_that_never_reads_is_timed_out_too(start, monkeypatch):
    monkeypatch.setattr("roost.bots.isolated.START_SECONDS", 0.2)
    assert play(start("exec:sleep 60", seconds=0.05)).timeouts == 3


def test_a_line_may_be_written_as_on_windows(start):
    line = r"""printf '\357\273\277{"type": "resign"}\r\n\r\n'"""
    seat = play(start(f"exec:sh -c {shlex.quote(f'read l; {line}; read l')}"))
    assert (seat.faults, seat.forfeited) == (0, True)


def test_a_function_plays_as_it_would_in_this_process(start):
    source = (
        "def play(position):\n"
        "    seqs = [event['seq'] for event in position.events]\n"
        "    assert seqs == [*range(1, position.snapshot['seq'] + 1)]\n"
        "    return position.random.choice(position.snapshot['legal'])\n"
    )
    games = [play_game(MATCH, [bot, heuristic], 0) for bot in (start("bot:play", source), random)]
    assert games[0] == games[1]


def test_a_function_that_raises_keeps_its_process_and_does_not_forfeit(start):
    bot = start("bot:play", "print('loading')\ndef play(position): raise KeyError")
    seat = play(bot)
    assert (seat.faults > 3, seat.forfeited, bot.errors) == (True, False, b"loading\n")
