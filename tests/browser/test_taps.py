"""A tap plays only the move that it was aimed at."""

import pytest
from playwright.sync_api import expect

from tests.browser.users import PHONE, unique_name
from tests.support.api import ok, register

HELD_CLOCK = "window.now = 0; performance.now = () => now;"
"""The test says how long has passed between two taps, however slow the machine is."""


@pytest.fixture
def race(new_user):
    """Opens a race of three in which ada may make a move of some type. She is on a phone."""
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE, hasty=False, script=HELD_CLOCK)
    ada.sent = []
    ada.page.on(
        "request",
        lambda request: (
            request.url.endswith("/commands") and ada.sent.append(request.post_data_json)
        ),
    )
    others = [register(ada.api, unique_name(name)) for name in ("bob", "cy")]

    def begin(own="pass", bobs="pass"):
        while True:
            game = f"/v1/games/{ada.create_table('cluk-cluk', [{}, {}])}"
            for other in others:
                other.join(game)
            snapshot = ada.get(game)
            if moves(snapshot, own) and moves(others[0].see(game), bobs):
                ada.open(f"#/game/{snapshot['id']}")
                expect(ada.page.get_by_role("log")).to_contain_text("Round 1")
                return ada, *others, game

    return begin


def moves(snapshot, kind):
    return [move for move in snapshot["legal"] if move["type"] == kind]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_after(user, ms, place):
    user.page.evaluate(f"now += {ms}")
    user.page.mouse.click(*place)


def test_a_second_tap_on_pass_does_not_pass_the_next_round(race):
    ada, bob, cy, game = race()
    for other in (bob, cy):
        seq = ok(other.send(game, {"type": "pass"}))["seq"]
    ada.wait_for_seq(seq)

    tap_after(ada, 1000, centre(ada.button("Pass")))
    expect(ada.page.locator(".heading")).to_contain_text("Round 2")
    expect(ada.button("Pass")).to_be_enabled()
    tap_after(ada, 250, centre(ada.button("Pass")))
    ada.button("Pass").press("Enter")
    expect(ada.page.locator(".banner")).to_contain_text("Your move!")
    assert (len(ada.sent), ada.get(game)["awaiting"]) == (1, [0, 1, 2])

    with ada.page.expect_response("**/commands"):
        tap_after(ada, 500, centre(ada.button("Pass")))
    assert ada.get(game)["awaiting"] == [1, 2]


def test_a_double_click_on_a_feed_does_not_pick_its_target(race):
    ada, *_ = race("shove")
    ada.page.locator("button[data-card=shove]").click()
    feed = centre(ada.page.locator(".choices .move").first)

    ada.page.evaluate("now += 1000")
    ada.page.mouse.dblclick(*feed)
    expect(ada.page.locator(".question")).to_contain_text("to whom?")
    assert ada.sent == []

    with ada.page.expect_response("**/commands"):
        tap_after(ada, 500, feed)
    assert [move["type"] for move in ada.sent] == ["shove"]


def test_buttons_keep_their_places_when_another_player_takes_a_feed(race):
    ada, bob, _, game = race("take", bobs="take")
    ada.page.locator("button[data-card=take]").click()
    buttons = ada.page.locator(".moves .move")
    before = {button.inner_text(): centre(button) for button in buttons.all()}
    ada.page.evaluate("now += 1000")

    [from_cy] = [move for move in moves(bob.see(game), "take") if move["source"] == 2]
    ada.wait_for_seq(ok(bob.send(game, from_cy))["seq"])

    after = {button.inner_text(): centre(button) for button in buttons.all()}
    assert before.items() <= after.items()
    expect(buttons.nth(2)).to_be_disabled()
    with ada.page.expect_response("**/commands"):
        tap_after(ada, 1, before["Pass"])
    assert [move["type"] for move in ada.sent] == ["pass"]
