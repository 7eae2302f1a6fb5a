"""Laying a table, finding it again, inviting others to it, and rematches."""

from playwright.sync_api import expect

from tests.browser.users import unique_name
from tests.support.api import ok, register


def test_the_form_explains_a_bad_seat_beside_it_and_creates_nothing(new_user):
    ada = new_user("#/new?game=cluk-cluk", name=unique_name("ada"))
    ada.expected_errors.append("422")
    for choice in ("5", "6", "Piou Piou"):
        ada.page.get_by_role("radio", name=choice, exact=True).check()
    expect(ada.page.get_by_role("radio", name="5")).to_be_checked()

    ada.page.get_by_label("Seat 2", exact=True).select_option(label="A player I name")
    field = ada.page.get_by_label("Name for seat 2")
    for name, message in {
        ada.name.upper(): "You already have a seat at this table.",
        "nobody": "No player is named 'nobody'; they must register first.",
    }.items():
        field.fill(name)
        ada.button("Lay the table").click()
        expect(field).to_have_accessible_description(message)
        expect(field).to_be_focused()
    assert ada.get("/v1/me")["hosted"] == []


def test_the_lobby_lists_a_table_that_its_host_does_not_sit_at_and_one_that_was_left(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    hosted = ada.post("/v1/games", game="piou-piou", seats=[{}, {}], options={"private": True})
    resigned = ada.create_table("piou-piou", [{}, {}], first_seat=1)
    for _ in range(2):
        register(ada.api).join(f"/v1/games/{resigned}")
    ada.post(f"/v1/games/{resigned}/commands", type="resign")
    ada.open("#/")

    mine = ada.page.get_by_role("region", name="Your games")
    left = mine.locator(f"[href*='{resigned}']")
    expect(left).to_contain_text("You have left this game")
    expect(left.locator("b")).to_have_text("Watch")
    mine.locator(f"[href*='{hosted['id']}']").click()
    assert hosted["invite"] in ada.page.get_by_label("Link", exact=True).input_value()


def test_a_guests_links_work_and_a_cancelled_rematch_can_be_asked_for_again(new_user):
    guest = new_user("#/new", name=unique_name("guest"))
    host, third = register(guest.api), register(guest.api)
    game = host.create(seats=[{}, {"player": guest.name}, {}], private=True)
    game_id, invite = game[-24:], host.join(game)["invite"]

    def shown_link():
        return guest.page.get_by_role("textbox", name="Link").input_value()

    guest.open(f"#/game/{game_id}")
    assert shown_link().endswith(f"#/game/{game_id}?invite={invite}")
    guest.button("Sit here").click()
    expect(guest.page.locator(".seat.you")).to_be_visible()
    ok(third.post(f"{game}/join", invite=invite))
    for player in (host, third):
        ok(player.send(game, {"type": "resign"}))

    guest.open(f"#/replay/{game_id}")
    guest.button("Link to this moment").click()
    assert f"invite={invite}" in shown_link()

    guest.open(f"#/game/{game_id}")
    guest.button("Rematch").click()
    guest.button("Cancel the table").click()
    expect(guest.page.locator("h1")).to_contain_text("Hello")
    second = ok(host.post(f"{game}/rematch"), 201)
    guest.open(f"#/game/{game_id}")
    guest.button(f"Join {host.name}'s rematch").click()
    assert shown_link().endswith(f"#/game/{second['id']}?invite={second['invite']}")
