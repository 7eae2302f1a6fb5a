"""`roost replay`, as its users run it."""

import json

import pytest
from click.testing import CliRunner

from roost.cli import main
from roost.evidence.verifier.game import replay_of
from tests.audit.forging import GOLDEN, HOUSE, changed, golden
from tests.domain.driver import GameDriver

PIOU, CLUK = str(GOLDEN / "piou-piou.json"), str(GOLDEN / "cluk-cluk-race.json")


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["replay", *arguments], stdin, catch_exceptions=False)


def told(*arguments, stdin=None):
    result = run(*arguments, stdin=stdin)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


def test_a_game_is_told_in_numbered_sentences_with_its_secrets():
    lines = told(PIOU).splitlines()
    assert "  8  Zoë draws a fox, a hen, a rooster and a hen." in lines
    assert ' 47  ada clucks "Cluck cluck!" and hatches a chick.' in lines
    assert " 50  random sends the fox to ada." in lines
    assert lines[-1] == "220  Zoë wins with three chicks."


def test_an_auditor_is_told_the_number_of_each_seat_that_is_taken_or_given_back():
    game = GameDriver("piou-piou", "? ?")
    game.ask("join", "ada", 1)
    game.ask("unseat", 1)
    game.ask("cancel")
    lines = told("-", stdin=json.dumps(replay_of(game.events, HOUSE))).splitlines()
    assert lines[-3:-1] == [
        "2  ada takes a seat. (seat 1)",
        "3  ada gives their seat back. (seat 1)",
    ]


def test_a_seat_is_told_only_what_it_knew():
    piou, cluk = told(PIOU, "--seat", "1"), told(CLUK, "--seat", "0")
    assert "47 cards are shuffled to make the draw pile.\n" in piou
    assert "Zoë draws 4 cards.\n  9  ada draws a hen, a rooster, a nest and a rooster." in piou
    assert "Zoë draws a " not in piou
    assert "random stashes a card." in cluk
    assert "Everyone draws an action card: Zoë gets take.\n" in cluk


def test_times_show_each_deadline_and_when_each_move_was_logged():
    assert "awaits" not in told(CLUK)
    assert (
        " 13  2026-12-25T10:00:07.000Z  "
        "The game awaits Zoë, ada and random until 2026-12-25T10:01:07.000Z."
    ) in told(CLUK, "--times")


def test_the_table_at_one_moment_shows_every_hand_or_only_the_seats_own():
    everything, own = told(PIOU, "--at", "50"), told(PIOU, "--at", "50", "--seat", "1")
    assert (everything.count("  hand   "), own.count("  hand   ")) == (3, 1)
    assert "Seat 1: ada\n  hand          " in own
    assert "  fox           thief seat 2, target seat 1\n" in own
    assert "Seat 1: ada (played and hiding)\n" in told(CLUK, "--at", "14")


@pytest.mark.parametrize(
    ("at", "words"),
    [
        ("1", "Seat 1: reserved for ada"),
        ("6", "draw pile     47"),
        ("220", "Ranks by seat: 1, 2, 3"),
    ],
)
def test_the_table_can_be_shown_before_the_start_and_after_the_end(at, words):
    assert words in told(PIOU, "--at", at)


def test_json_keeps_the_same_secrets():
    story = json.loads(told(PIOU, "--json", "--seat", "1"))
    assert story["events"][7]["text"] == "Zoë draws 4 cards."
    assert story["events"][7]["data"]["cards"] is None
    own = json.loads(told(PIOU, "--json", "--at", "12", "--seat", "1"))
    everything = json.loads(told(PIOU, "--json", "--at", "12"))
    assert (own["seq"], own["view"], "views" in own) == (12, everything["views"][1], False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([PIOU, "--seat", "3"], "this table's seats are 0 to 2"),
        ([PIOU, "--at", "221"], "the log's events are 1 to 220"),
        ([str(GOLDEN)], "not a replay: it is a folder"),
        (["-"], "standard input: not a replay: the file is empty"),
    ],
)
def test_a_bad_file_seat_or_seq_exits_2(arguments, words):
    result = run(*arguments, stdin="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_an_unsound_game_is_told_up_to_its_first_bad_event():
    replay = changed(golden("piou-piou"), ("events", 13, "data", "cards"), ["hen"])

    result = run("-", stdin=json.dumps(replay))

    assert result.exit_code == 1
    assert result.stdout.splitlines()[-1] == "13  random discards a rooster."
    assert "not sound; the first bad event is seq 14" in result.stderr


@pytest.mark.parametrize("flags", [[], ["--at", "3"]])
def test_users_text_cannot_steer_the_terminal(flags):
    game = GameDriver("piou-piou", "? ?")
    game.ask("join", "\x1b[2Jada\n\u202e")
    game.ask("cancel")
    output = told("-", *flags, stdin=json.dumps(replay_of(game.events, HOUSE)))
    assert r"\x1b[2Jada\n\u202e" in output


@pytest.mark.parametrize("command", ["replay", "verify"])
def test_a_name_that_the_terminals_encoding_lacks_is_spelled_out(command):
    result = CliRunner(charset="koi8-r").invoke(main, [command, PIOU], catch_exceptions=False)
    assert result.exit_code == 0
    assert r"Zo\xeb wins" in result.stdout
