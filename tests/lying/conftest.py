import pytest

from tests.lying.harness import Operator


@pytest.fixture
def operator(real_world, tmp_path):
    return Operator(real_world, tmp_path)


@pytest.fixture
def ada(operator):
    return operator.player("ada")


@pytest.fixture
def bob(operator):
    return operator.player("bob")


@pytest.fixture
def table(ada):
    """The id of a game that waits for two players."""
    return ada.create_game("piou-piou", [{}, {}], first_seat=0)["id"]


@pytest.fixture
def game(ada, bob, table):
    """The id of a game that awaits ada's first move, with at least two for her to choose from."""
    while True:
        ada.join(table)
        bob.join(table)
        if len(ada.game(table)["legal"]) > 1:
            return table
        table = ada.create_game("piou-piou", [{}, {}], first_seat=0)["id"]
