"""Names and tokens: none is lost, and a mistake is explained beside its field."""

import json

from playwright.sync_api import expect

from tests.browser.users import unique_name
from tests.support.processes import eventually


def saved_tokens(user):
    return [
        player["token"]
        for player in json.loads(user.page.evaluate("localStorage['roost.players']"))
    ]


def test_a_token_that_one_server_refuses_is_kept_and_works_when_its_own_is_back(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    ada.expected_errors.append("401")
    [token] = saved_tokens(ada)
    # This is all that the browser sees of a server that was started with other data.
    ada.page.route(
        "**/v1/me", lambda route: route.fulfill(status=401, json={"code": "unauthorized"})
    )
    ada.page.route(
        "**/v1/players", lambda route: route.fulfill(json={"name": ada.name, "token": "other"})
    )
    ada.open("#/")
    expect(ada.page.locator(".reminder")).to_contain_text(f"does not know {ada.name}")
    expect(ada.button("Player: Guest")).to_be_visible()

    ada.page.get_by_label("Your name").fill(ada.name)
    ada.button("With friends").first.click()
    expect(ada.button(f"Player: {ada.name}")).to_be_visible()
    assert saved_tokens(ada) == ["other", token]

    ada.page.unroute_all()
    ada.button(f"Player: {ada.name}").click()
    ada.button(f"Switch to {ada.name} (older sign-in)").click()
    ada.page.get_by_role("dialog").wait_for(state="detached")
    ada.button("Lay the table").click()
    expect(ada.page.locator(".seat.you")).to_contain_text(ada.name)


def test_a_typed_name_is_kept_and_its_saved_token_signs_in_on_a_second_device(new_user):
    tablet, name = new_user(), unique_name("Zoë")
    tablet.page.get_by_label("Your name").fill(name)
    tablet.button("With friends").first.click()
    expect(tablet.page.locator("h1")).to_have_text("Lay a table")
    expect(tablet.button(f"Player: {name}")).to_be_visible()

    tablet.open("#/")
    tablet.button("Save your sign-in").click()
    with tablet.page.expect_download() as download:
        tablet.button("Download it").click()
    tablet.button("Close").click()
    expect(tablet.page.locator(".reminder")).to_have_count(0)

    phone = new_user()
    phone.expected_errors += ["409", "401"]
    phone.page.get_by_label("Your name").fill(name)
    phone.button("Play Piou Piou").click()
    phone.button("It is mine: sign in").click()
    token = phone.page.get_by_label("A token from another device")
    token.fill("wrong")
    token.press("Enter")
    expect(phone.page.locator("dialog .failure")).to_have_text(
        "This server does not know that sign-in."
    )
    token.fill(download.value.path().read_text().strip())
    token.press("Enter")
    expect(phone.page.locator("h1")).to_have_text(f"Hello, {name}!")


def test_forgetting_a_player_signs_out_every_tab(new_user):
    ada = new_user(name=unique_name("ada"))
    other_tab = ada.context.new_page()
    other_tab.goto(ada.url)
    expect(other_tab.locator("h1")).to_contain_text(ada.name)

    ada.button(f"Player: {ada.name}").click()
    ada.page.get_by_text("Sign out").click()
    ada.button("Forget this player").click()

    expect(other_tab.get_by_label("Your name")).to_be_visible()
    expect(other_tab.get_by_role("button", name="Player: Guest")).to_be_visible()


def test_a_token_for_a_program_is_made_and_revoked_and_the_browser_stays_signed_in(new_user):
    ada = new_user(name=unique_name("ada"))
    ada.button(f"Player: {ada.name}").click()
    ada.button("Tokens for programs").click()
    ada.page.get_by_label("What is it for?").fill("<b>chat bot")
    ada.button("Make a token").click()
    token = ada.page.get_by_label("The token for <b>chat bot").input_value()
    headers = {"Authorization": f"Bearer {token}"}
    assert ada.api.get("/v1/me", headers=headers).json()["name"] == ada.name
    assert ada.api.post("/v1/me/token", headers=headers).status_code == 403

    guest = new_user()
    guest.button("Player: Guest").click()
    guest.page.get_by_text("Sign in with a token").click()
    guest.page.get_by_label("A token from another device").fill(token)
    guest.button("Use it").click()
    expect(guest.page.locator(".failure")).to_contain_text("for reading only")

    ada.button("Revoke <b>chat bot").click()
    ada.button("Revoke it").click()
    expect(ada.page.locator(".token")).to_have_count(1)
    expect(ada.page.get_by_label("The token for")).to_have_count(0)
    assert ada.api.get("/v1/me", headers=headers).status_code == 401
    assert ada.get("/v1/me")["name"] == ada.name


def test_the_name_field_says_who_sees_it_and_enter_sends_it(new_user):
    child, name = new_user(), unique_name("Ben")
    expect(child.page.locator(".welcome")).to_contain_text("Players at your table see it.")
    child.page.get_by_label("Your name").fill(name)
    child.page.keyboard.press("Enter")
    expect(child.page.get_by_role("heading", level=1)).to_have_text(f"Hello, {name}!")


def test_a_typed_name_comes_along_to_an_open_table(new_user):
    host, name = new_user("#/new", name=unique_name("ada")), unique_name("Ben")
    game_id = host.create_table("piou-piou", [{}])
    child = new_user()
    child.page.get_by_label("Your name").fill(name)
    child.page.locator(f"[href$='{game_id}']").click()
    child.button("Sit here").click()
    child.button("That's me").click()
    expect(child.page.locator(".hand")).to_be_visible()
    assert host.snapshot(game_id)["seats"][1]["name"] == name


def test_a_name_is_in_no_public_list_unless_asked_and_closing_the_account_hides_it(new_user):
    ada = new_user(name=unique_name("ada"))
    ada.expected_errors.append("401")

    def is_listed():
        return ada.name in str(ada.get("/v1/games"))

    del ada.api.headers["Authorization"]
    for label, is_public in [
        ("Play Cluk Cluk", False),
        ("Exhibition", False),
        ("Play Piou Piou", True),
    ]:
        ada.open("#/")
        ada.page.get_by_label("Let anyone watch my game").set_checked(is_public)
        ada.button(label).first.click()
        expect(ada.page.locator(".board")).to_be_visible()
        assert is_listed() == is_public

    game_id = ada.page.url[-24:]
    ada.open("#/")
    ada.button(f"Player: {ada.name}").click()
    ada.page.get_by_text("Close your account").click()
    expect(ada.page.get_by_role("dialog")).to_contain_text("stays in the signed logs")
    ada.button("Close my account").click()
    ada.button("Close it").click()
    expect(ada.button("Player: Guest")).to_be_visible()
    eventually(lambda: not is_listed())
    expect(ada.page.locator("main")).to_contain_text("[banned")
    assert ada.get(f"/v1/games/{game_id}")["status"] == "finished"
