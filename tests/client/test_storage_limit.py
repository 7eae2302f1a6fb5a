"""A client at the limit on stored bytes, where the server refuses a batch that has moves."""

import logging
import math
import threading

import pytest

from roost.client import Client, Refused
from tests.api.test_stored_bytes import MEGABYTE, node_that_has_stored
from tests.client.in_process import InProcessTransport, player, started_game
from tests.support.processes import eventually


def at_the_limit(world, patience):
    """Return a client whose address may store no more, and its next move."""
    transport = InProcessTransport(world)
    ada = player(transport, "ada")
    started_game(ada, player(transport, "bob"))
    full = InProcessTransport(node_that_has_stored(world, 2 * MEGABYTE))
    client = Client(ada.url, ada.token, transport=full, patience=patience)
    [turn] = client.move_many().turns
    return client, [(turn, turn["legal"][0])]


def test_a_batch_in_which_no_move_can_be_stored_is_raised(world):
    client, moves = at_the_limit(world, patience=0)
    with pytest.raises(Refused, match="MB stored"):
        client.move_many(moves)


def test_a_patient_client_says_why_it_waits(world, caplog):
    client, moves = at_the_limit(world, patience=math.inf)

    def close_once_warned():
        with client:
            eventually(lambda: any(it.levelno == logging.WARNING for it in caplog.records))

    threading.Thread(target=close_once_warned, daemon=True).start()
    with pytest.raises(Refused):
        client.move_many(moves)
    assert "MB stored" in caplog.text
