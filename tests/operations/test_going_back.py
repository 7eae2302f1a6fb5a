"""When a log goes back, listeners are told, and the clients start afresh."""

import threading
from contextlib import suppress
from queue import SimpleQueue

import pytest

from roost.client import Client, Unreachable
from roost.runner.positions import Positions
from roost.server.embedded import url_of
from tests.support.api import ok, play_on, refused, seated
from tests.support.going_back import SavedGame
from tests.support.nodes import client, web_node


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with web_node(tmp_path_factory.mktemp("node") / "data") as node:
        yield node


@pytest.fixture
def table(node):
    """(a game's path, its two players, the log as it was at its first turn)."""
    with client(node) as http:
        game, players = seated(http, move_seconds=None)
        yield game, players, SavedGame(url_of(node.data_dir), game)


@pytest.fixture
def ada(node, table):
    """The first player's `Client`."""
    with Client(node.url, token=table[1][0].token) as ada:
        yield ada


def _in_background(items):
    """A function that gives the next item, and fails rather than wait for ever."""
    queue = SimpleQueue()

    def read():
        with suppress(Unreachable, RuntimeError):  # the client is closed at the end of the test
            for item in items:
                queue.put(item)

    threading.Thread(target=read, daemon=True).start()
    return lambda: queue.get(timeout=20)


def test_resuming_with_a_hash_is_stale_whether_the_log_is_shorter_or_different(table):
    game, players, saved = table
    first = players[0].see(game)
    lost = play_on(game, players, moves=2)
    saved.restore(disconnect=False)
    for _ in ("shorter", "different"):
        for path in (game, f"{game}/stream"):
            refused(players[0].get(path, after=lost["seq"], hash=lost["hash"]), 409, "stale")
        assert play_on(game, players, moves=4)["seq"] > lost["seq"]

    assert players[0].see(game, after=first["seq"], hash=first["hash"].upper())["seq"] > lost["seq"]
    assert refused(players[0].get(game, hash=first["hash"]), 422, "invalid")["field"] == "hash"


def test_an_open_stream_ends_with_a_reset_and_never_joins_two_histories(table):
    game, players, saved = table
    lost = play_on(game, players, moves=2)
    with players[0].http.stream("GET", f"{game}/stream", params={"after": lost["seq"]}) as stream:
        lines = stream.iter_lines()
        assert next(lines) == ": heartbeat"
        saved.restore(disconnect=False)
        players[0].see(game)
        play_on(game, players, moves=4)

        assert [line for line in lines if line and line[0] != ":"] == ["event: reset"]


def test_follow_begins_again_at_the_first_event(table, ada):
    game, players, saved = table
    lost = play_on(game, players, moves=2)
    heard = _in_background(ada.follow(game[-24:]))
    assert [heard() for _ in range(lost["seq"])][-1]["hash"] == lost["hash"]

    saved.restore()
    players[0].see(game)
    play_on(game, players, moves=4)

    events = players[0].events(game)
    assert [heard() for _ in events] == events


def test_turns_gives_a_step_again_only_if_its_move_was_lost(table, ada):
    game, players, saved = table
    next_turn = _in_background(ada.turns())
    turn = next_turn()
    ada.move(turn, turn["legal"][0])

    saved.restore()
    again = next_turn()
    assert (again["step"], again["hash"]) == (turn["step"], turn["hash"])

    saved.restore()  # the stream breaks once more, but this time no move is lost
    ok(players[1].send(game, {"type": "resign"}))
    assert next_turn()["result"]


def test_turns_gives_the_same_step_of_another_history(table, ada):
    game, players, saved = table
    play_on(game, players, moves=2, seed=1)
    turns = ada.turns()
    turn = next(turns)

    saved.restore()
    players[0].see(game)
    other = play_on(game, players, moves=2, seed=1)
    assert other["step"] == turn["step"]

    assert _in_background(turns)()["hash"] == other["hash"] != turn["hash"]


@pytest.mark.parametrize("moves", [0, 2, 4])
def test_a_bot_is_shown_the_events_of_the_history_that_it_plays_in(table, ada, moves):
    game, players, saved = table
    positions = Positions(ada)
    play_on(game, players, moves=2)
    assert positions.position(ada.game(game[-24:])).events == players[0].events(game)

    saved.restore(disconnect=False)
    players[0].see(game)
    play_on(game, players, moves=moves)

    assert positions.position(ada.game(game[-24:])).events == players[0].events(game)
