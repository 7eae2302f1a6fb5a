import subprocess
import sys

import numpy as np
import pytest

from roost.bots import ask, default_move
from tests.bots.positions import TABLES, moments, position, staged

HAND = ("nest", "hen", "hen", "fox")
DEFAULT = {"type": "discard", "card": "nest"}


@pytest.fixture
def start():
    return staged("piou-piou", 2, None, lambda s: s._replace(hands=(HAND, s.hands[1]), eggs=(1, 1)))


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_the_default_move_read_from_a_snapshot_is_the_one_in_the_rules(table):
    for referee, seat in moments(*table):
        ruled = referee.table.game.default_move(referee.table.state, seat)
        assert default_move(position(referee, seat).snapshot) == ruled


@pytest.mark.parametrize(
    ("chosen", "played"),
    [
        ({"type": "hatch", "cluck": "Bok"}, {"type": "hatch", "cluck": "Bok"}),
        ({"type": "resign"}, {"type": "resign"}),
        ({"type": "hatch", "step": 1}, {"type": "hatch"}),
        ({"type": "steal", "target": np.int64(1)}, {"type": "steal", "target": 1}),
    ],
)
def test_a_legal_move_is_passed_on_as_plain_json(start, chosen, played):
    move, fault = ask(lambda _: chosen, start)
    assert (repr(move), fault) == (repr(played), None)


@pytest.mark.parametrize(
    "chosen",
    [
        None,
        "hatch",
        [{"type": "hatch"}],
        {},
        {"type": "lay"},
        {"type": "steal"},
        {"type": "steal", "target": 0},
        {"type": "hatch", "cluck": object()},
        {"type": "hatch", "cluck": "\ud800"},
        {"type": "hatch", "cluck": float("nan")},
    ],
)
def test_anything_else_costs_one_default_move(start, chosen):
    move, fault = ask(lambda _: chosen, start)
    assert move == DEFAULT
    assert "not a legal move" in str(fault)


def test_an_exception_is_shown_with_the_authors_line_and_the_position_before_it_was_changed(start):
    def bot(position):
        position.snapshot["view"]["hand"].clear()
        position.snapshot["legal"].clear()
        raise KeyError("egs")

    move, fault = ask(bot, start)
    assert move == DEFAULT
    assert 'raise KeyError("egs")' in str(fault)
    assert '"hand": ["nest", "hen", "hen", "fox"]' in str(fault)
    assert "roost/bots" not in str(fault)


def test_a_bot_that_exits_ends_nothing(start):
    assert ask(lambda _: sys.exit(3), start).move == DEFAULT


def test_an_exception_cannot_drive_the_terminal(start):
    def bot(position):
        raise ValueError("\x1b[2J")

    assert "\x1b" not in str(ask(bot, start).fault)


def test_the_kit_imports_none_of_the_internal_packages():
    code = (
        "import sys, roost.bots; print(sorted({'domain', 'service', 'workers'} & {*sys.modules}))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
