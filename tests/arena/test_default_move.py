"""The move that is played for a bot after a fault."""

from roost.bots import default_move

LEGAL = [{"type": "bid"}, {"type": "fold"}]


def test_it_is_the_one_that_the_snapshot_names():
    assert default_move({"legal": LEGAL, "default_move": {"type": "fold"}}) == {"type": "fold"}


def test_it_is_the_first_legal_move_if_the_server_names_none():
    assert default_move({"legal": LEGAL}) == {"type": "bid"}
