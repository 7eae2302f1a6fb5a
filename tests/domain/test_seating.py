"""Before the start: seats, joining, cancelling; and expiry."""

import pytest

from domain.log.randomness import commitment
from domain.table.referee import MAX_LOBBY_EVENTS
from tests.domain.driver import DAY, GameDriver, data, refusal, types


def kinds(game):
    return [(seat["kind"], seat["name"]) for seat in game.snapshot()["seats"]]


def test_a_new_table_seats_nobody_and_shows_only_the_seeds_commitment():
    game = GameDriver("piou-piou", "? @bob bot")

    shown = game.snapshot()
    assert kinds(game) == [("open", None), ("reserved", "bob"), ("bot", "random")]
    assert (shown["status"], shown["view"], shown["awaiting"]) == ("waiting", None, [])
    assert shown["commitment"] == commitment(game.seed)
    assert shown["options"].items() >= {"move_seconds": 60, "bot_delay_ms": 1500}.items()


def test_the_game_starts_when_the_last_seat_is_taken():
    game = GameDriver("cluk-cluk", "? ?")
    assert types(game.ask("join", "ada")) == ["joined"]
    assert types(game.ask("join", "bob"))[:2] == ["joined", "started"]
    assert kinds(game) == [("player", "ada"), ("player", "bob")]


def test_a_table_of_house_bots_starts_at_once():
    assert GameDriver("cluk-cluk", "bot bot").snapshot()["status"] == "running"


def test_a_player_holds_at_most_one_seat_so_joining_again_changes_nothing():
    game = GameDriver("piou-piou", "ada ?")
    assert game.ask("join", "ada", 1, "other entropy") == []


def test_a_name_is_reserved_at_most_once():
    assert refusal(GameDriver, "piou-piou", "@ada @ada").code == "invalid"


def test_a_reserved_player_gets_their_seat_and_not_an_open_one():
    game = GameDriver("piou-piou", "? @bob")
    assert data(game.ask("join", "bob"), "joined")[0]["seat"] == 1


@pytest.mark.parametrize(
    ("seats", "name", "seat", "code", "detail"),
    [
        ("ada ? ?", "cy", 0, "seat_taken", "seat 0 is taken; take seat 1 or 2"),
        ("bot ?", "cy", 0, "seat_taken", "seat 0 is taken; take seat 1"),
        ("@bob ?", "cy", 0, "seat_taken", "seat 0 is reserved; take seat 1"),
        ("@bob ?", "bob", 1, "seat_taken", "seat 0 is reserved for you; join that one"),
        (
            "@bob ada",
            "cy",
            None,
            "seat_taken",
            "every seat is taken or reserved; join another game",
        ),
        ("ada bob", "cy", None, "seat_taken", "every seat is taken or reserved; join another game"),
        ("? ?", "cy", 2, "invalid", "seat: this table's seats are 0 to 1"),
        ("? ?", "cy", -1, "invalid", "seat: this table's seats are 0 to 1"),
    ],
)
def test_a_seat_that_cannot_be_had_is_refused_with_the_fix(seats, name, seat, code, detail):
    error = refusal(GameDriver("piou-piou", seats).ask, "join", name, seat)
    assert (error.code, error.detail) == (code, detail)


def test_a_seat_given_back_is_again_as_it_was_created():
    game = GameDriver("piou-piou", "ada @bob ?")
    game.ask("join", "bob")
    game.ask("unseat", 0)
    game.ask("unseat", 1)
    assert kinds(game) == [("open", None), ("reserved", "bob"), ("open", None)]


def deck_after(*joins):
    game = GameDriver("piou-piou", "? ?")
    for name, entropy in joins:
        game.ask("join", name, None, entropy)
        if name == "gone":
            game.ask("unseat", 0)
    return tuple(data(game.events, "shuffled")[0]["cards"])


def test_each_seats_entropy_changes_the_deal():
    pairs = [(None, None), ("a", None), (None, "a"), ("a", "bc"), ("ab", "c")]
    assert len({deck_after(("ada", x), ("bob", y)) for x, y in pairs}) == len(pairs)


def test_entropy_leaves_with_its_player():
    stayed = [("ada", None), ("bob", "b")]
    assert deck_after(("gone", "x"), *stayed) == deck_after(*stayed)


def test_coming_and_going_cannot_grow_a_log_without_end():
    game = GameDriver("piou-piou", "? ?")
    while game.table.seq < MAX_LOBBY_EVENTS:
        game.ask("join", "ada")
        game.ask("unseat", 0)
    assert refusal(game.ask, "join", "ada").code == "forbidden"


@pytest.mark.parametrize("request_", [("move", 0, {"type": "lay"}), ("resign", 0), ("time_out",)])
def test_nobody_plays_before_the_start(request_):
    error = refusal(GameDriver("piou-piou", "ada ?").ask, *request_)
    assert (error.code, error.detail) == (
        "not_running",
        "the game has not started; it waits for its last seat",
    )


@pytest.mark.parametrize("request_", [("unseat", 0), ("cancel",)])
def test_after_the_start_the_way_out_is_to_resign(request_):
    assert "resign" in refusal(GameDriver("piou-piou").ask, *request_).detail


def test_a_cancelled_game_has_no_winner_and_reveals_its_seed():
    game = GameDriver("cluk-cluk", "ada ?")
    assert data(game.ask("cancel"), "finished") == [
        {"winners": [], "ranks": [1, 1], "reason": "cancelled", "seed": game.seed.hex()}
    ]


@pytest.mark.parametrize(
    "request_",
    [("join", "bob"), ("unseat", 0), ("cancel",), ("expire",), ("resign", 0), ("time_out",)],
)
def test_nothing_follows_the_end(request_):
    game = GameDriver("cluk-cluk", "ada ?")
    game.ask("cancel")
    game.wait(31 * DAY)
    error = refusal(game.ask, *request_)
    assert (error.code, error.detail) == (
        "not_running",
        "the game is over (cancelled); create or join another",
    )


@pytest.mark.parametrize("seats", ["? ?", "? bot"])
def test_a_game_waiting_or_running_expires_thirty_days_after_its_last_event(seats):
    game = GameDriver("cluk-cluk", seats, move_seconds=None)
    game.wait(20 * DAY)
    game.ask("join", "ada")

    game.wait(30 * DAY - 0.001)
    assert "does not expire until" in refusal(game.ask, "expire").detail
    game.wait(0.001)
    game.ask("expire")

    assert game.result == {"winners": [], "ranks": [1, 1], "reason": "expired"}
