"""Every request shows that it is loading, being sent or has failed, and lists stay true."""

import re

from playwright.sync_api import expect

from tests.browser.users import PHONE, unique_name

RANDOM = {"bot": "random"}
BACK_ONLINE = "dispatchEvent(new Event('online'))"
"""It makes a page poll at once."""


def resigned_game(user):
    game_id = user.create_table("piou-piou", [RANDOM])
    user.post(f"/v1/games/{game_id}/commands", type="resign")
    return game_id


def test_with_the_network_cut_pages_say_so_and_recover(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    ada.expected_errors.append("net::ERR_")
    game_id = resigned_game(ada)
    expect(ada.button("Lay the table")).to_be_visible()
    ada.page.route("**/v1/**", lambda route: route.abort())

    ada.open("#/replays")
    everyone = ada.page.get_by_role("region", name="Everyone's")
    expect(everyone).to_contain_text("This could not be loaded. The server is out of reach.")
    ada.page.unroute_all()
    everyone.get_by_role("button", name="Try again").click()
    expect(everyone.locator(f"[href*='{game_id}']")).to_be_visible()

    ada.page.route("**/v1/**", lambda route: route.abort())
    ada.open(f"#/replay/{game_id}")
    expect(ada.page.locator("main")).to_contain_text("The server is out of reach.")
    ada.page.unroute_all()
    expect(ada.page.locator(".board")).to_be_visible()


def test_a_move_that_cannot_be_sent_says_so_in_view_on_a_phone(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    ada.expected_errors.append("net::ERR_")
    ada.open(f"#/game/{ada.create_table('cluk-cluk', [RANDOM] * 5, bot_delay_ms=10_000)}")
    expect(ada.page.get_by_role("log")).to_contain_text("Round 1")
    ada.context.set_offline(True)
    ada.button("Pass").click()

    notice = ada.page.locator("#connection .notice")
    expect(notice).to_contain_text("The server is out of reach. Trying again…")
    expect(notice).to_be_in_viewport(ratio=1)
    expect(ada.page.locator(".question")).to_have_text("Sending your move…")
    ada.context.set_offline(False)
    expect(ada.page.get_by_role("log")).to_contain_text(f"{ada.name} passes")
    expect(notice).to_have_count(0)


def test_a_long_list_keeps_up_to_date_and_a_failing_poll_is_shown(new_user):
    guest = new_user("#/new")
    guest.expected_errors.append("net::ERR_")
    ladder = {"game": "piou-piou", "players": 2, "games": 9, "games_played": 1, "name": "L"}
    phase = "playing"

    def answer(route):
        limit = int(re.search(r"limit=(\d+)", route.request.url)[1])
        rows = [{**ladder, "id": str(n), "phase": phase} for n in range(20)]
        route.fulfill(json={"ladders": rows[:limit], "next": "11" if limit < 20 else None})

    guest.page.route("**/v1/ladders?*", lambda route: answer(route) if phase else route.abort())
    guest.open("#/ladders")
    guest.button("Show more").click()
    rows = guest.page.locator(".list-link")
    expect(rows.nth(19)).to_contain_text("Running")

    phase = None
    guest.page.evaluate(BACK_ONLINE)
    expect(guest.page.locator("#connection")).to_contain_text("out of reach")
    with guest.page.expect_event("requestfailed"):
        guest.button("Try now").click()
    phase = "finished"
    guest.page.evaluate(BACK_ONLINE)
    expect(rows.nth(19)).to_contain_text("Finished")
    expect(guest.page.locator("#connection")).to_be_empty()


def test_back_returns_to_the_same_row_and_cancelled_tables_are_no_replays(new_user):
    ada = new_user("#/new", name=unique_name("W" * 27), viewport=PHONE)
    oldest, *_ = [resigned_game(ada) for _ in range(14)]
    cancelled = ada.create_table("piou-piou", [{}])
    ada.api.delete(f"/v1/games/{cancelled}").raise_for_status()
    ada.open("#/replays")
    yours = ada.page.get_by_role("region", name="Yours")
    yours.get_by_role("button", name="Show more").click()
    expect(yours.get_by_role("listitem")).to_have_count(14)
    title = yours.locator("strong").first
    assert title.evaluate("title => title.scrollWidth <= title.clientWidth")

    row = yours.locator(f"[href*='{oldest}']")
    row.click()
    expect(ada.page.locator(".board")).to_be_visible()
    ada.page.go_back()
    expect(row).to_be_in_viewport()


def test_play_pressed_twice_offline_makes_one_game_and_none_once_the_page_is_left(new_user):
    ada = new_user(name=unique_name("ada"))
    ada.expected_errors.append("net::ERR_")

    def press_both_in_vain():
        ada.page.route("**/v1/games", lambda route: route.abort())
        for title in ("Piou Piou", "Cluk Cluk"):
            ada.button(f"Play {title}").click()
        expect(ada.page.locator("#connection .notice")).to_be_visible()

    press_both_in_vain()
    ada.page.get_by_role("link", name="Ladders", exact=True).click()
    expect(ada.page.locator("#connection .notice")).to_have_count(0)  # nothing is tried again
    ada.page.unroute_all()
    ada.open("#/")
    press_both_in_vain()
    ada.page.unroute_all()
    expect(ada.page.locator(".hand")).to_be_visible()
    assert [(it["game"], it["deadline"]) for it in ada.get("/v1/me")["games"]] == [
        ("piou-piou", None)
    ]
