"""Disputing any moment of a game, during it or after."""

import re

from playwright.sync_api import expect

from tests.audit.forging import first
from tests.browser.users import PHONE, unique_name


def test_a_draw_is_disputed_in_a_running_game_and_the_dispute_leads_back_to_it(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    ada.expected_errors += ["net::ERR_", "422"]
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], first_seat=0)
    drew = first(ada.get(f"/v1/games/{game_id}/events")["events"], "drew")["seq"]
    ada.open(f"#/game/{game_id}")
    expect(ada.page.get_by_role("log")).to_contain_text("goes first")

    ada.button("Dispute this moment").click()
    ada.page.get_by_label("What happened").select_option(label=f"{drew}. {ada.name} draws 4 cards.")
    reason = ada.page.get_by_label("What went wrong?")
    reason.fill(" ")
    ada.button("File the dispute").click()
    expect(reason).to_have_accessible_description("Say what you dispute.")

    reason.fill("I never get a nest.")
    ada.page.route("**/disputes", lambda route: route.abort())
    ada.button("File the dispute").click()
    expect(ada.page.locator("dialog form")).to_have_attribute("aria-busy", "true")
    expect(ada.page.locator("dialog .notice")).to_contain_text("out of reach")
    ada.page.unroute_all()
    expect(ada.page.locator(".toast")).to_have_text("Your dispute is filed")
    [dispute] = ada.get(f"/v1/games/{game_id}/disputes")["disputes"]
    assert (dispute["seq"], dispute["reason"]) == (drew, "I never get a nest.")

    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    ada.page.get_by_role("link", name="Watch the replay").click()
    expect(ada.page.locator(".playback")).to_be_visible()
    ada.page.locator(".dispute summary").click()
    ada.page.get_by_role("link", name="Show this moment").click()
    ada.wait_for_seq(drew)
    expect(ada.page.locator(".board")).to_be_in_viewport(ratio=0.99)


def test_a_dispute_says_to_the_millisecond_how_late_an_event_was(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], first_seat=0)
    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    dispute = ada.post(f"/v1/games/{game_id}/disputes", reason="I was in time.")
    times = {"began": "00:05.120", "deadline": "01:05.120", "arrived": "01:05.134"}
    dispute["story"] |= {name: f"2026-12-25T12:{time}Z" for name, time in times.items()}
    ada.page.route("**/disputes", lambda route: route.fulfill(json={"disputes": [dispute]}))
    ada.open(f"#/replay/{game_id}")

    expect(ada.page.locator(".dispute")).to_contain_text(
        re.compile(r":05\.134, 0\.014 s after the deadline\. The clock had run since .*:05\.120")
    )
