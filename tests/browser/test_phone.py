"""On a small phone, everything that a choice needs is in view together."""

import json

from playwright.sync_api import expect

from tests.audit.forging import golden, golden_bytes
from tests.browser.moves import play_by_api
from tests.browser.users import PHONE, unique_name
from tests.support.api import register

RANDOM = {"bot": "random"}
HIDDEN = """(all) => {
    const top = document.querySelector(".banner").getBoundingClientRect().bottom;
    const isHidden = (box) => box.top < top - 1 || box.bottom > innerHeight + 1;
    return all.filter((one) => isHidden(one.getBoundingClientRect())).map((one) => one.className);
}"""


def open_with_a_shove(user):
    """Open a table of six after its first round, at a moment when the user may shove."""

    def may_shove(snapshot):
        return snapshot["turn"] > 1 and any(move["type"] == "shove" for move in snapshot["legal"])

    while True:
        game_id = user.create_table("cluk-cluk", [RANDOM] * 5, scramble="ordered")
        snapshot = play_by_api(user, game_id, may_shove)
        if not snapshot["result"]:
            user.open(f"#/game/{game_id}")
            expect(user.page.get_by_role("log")).to_contain_text(f"Round {snapshot['turn']}:")
            return


def test_six_seats_the_event_card_and_every_choice_are_in_view(new_user):
    ada = new_user("#/new", name=unique_name("Speckled Bantam"), viewport=PHONE)
    open_with_a_shove(ada)
    ada.page.locator("button[data-card=shove]").click()

    assert ada.page.locator(".day, .seat, .hand .card, .move").evaluate_all(HIDDEN) == []
    expect(ada.page.locator(".hand .title").first).to_have_css("font-size", "12px")


def test_five_seats_and_the_cluck_are_in_view_and_enter_sends_it(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    ada.expected_errors.append("409")
    game_id = ada.create_table("piou-piou", [RANDOM] * 4, first_seat=0)
    # Offering the move at once spares a long game. The server will refuse it.
    offer = {**ada.snapshot(game_id), "legal": [{"type": "hatch"}]}
    ada.page.route(f"**/v1/games/{game_id}", lambda route: route.fulfill(json=offer))
    ada.open(f"#/game/{game_id}")
    expect(ada.page.get_by_label("Your cluck")).to_be_visible()
    assert ada.page.locator(".pile, .seat, .hand .card, .move, #cluck").evaluate_all(HIDDEN) == []

    ada.page.get_by_label("Your cluck").fill("Bok!")
    with ada.page.expect_request("**/commands") as sent:
        ada.page.keyboard.press("Enter")
    assert sent.value.post_data_json.items() >= {"type": "hatch", "cluck": "Bok!"}.items()


def test_a_long_cluck_covers_no_pile(new_user):
    replay, cluck = golden("piou-piou"), "W" * 40
    hatched = next(e for e in replay["events"] if "cluck" in e["data"].get("move", ()))
    hatched["data"]["move"]["cluck"] = cluck
    guest = new_user("#/new", viewport=PHONE)
    guest.open_file(json.dumps(replay).encode())
    expect(guest.page.locator("[data-check=rules]")).to_be_attached()
    guest.page.get_by_role("button", name=f"Go to event {hatched['seq']}").first.click()

    expect(guest.page.locator(".board")).to_be_in_viewport(ratio=0.99)
    bubble = guest.page.locator(".bubble", has_text=cluck).bounding_box()
    pile = guest.page.locator(".pile").nth(1).bounding_box()
    assert bubble["y"] >= pile["y"] + pile["height"]


def test_a_replay_is_stepped_with_its_table_in_view_and_keeps_all_its_commentary(new_user):
    guest = new_user("#/new", viewport=PHONE)
    guest.open_file(golden_bytes("cluk-cluk-race"))
    slider, eyes = guest.seek_bar(), guest.page.get_by_label("Whose eyes")
    eyes.focus()
    eyes.select_option(label="A spectator's eyes")
    start = int(slider.input_value())
    guest.page.keyboard.press("ArrowRight")
    assert int(slider.input_value()) > start
    expect(eyes).to_have_value("A spectator's eyes")

    guest.button("To the end").click()
    lines = guest.page.locator(".commentary li")
    assert "creates a table" not in lines.last.inner_text()
    while "creates a table" not in lines.last.inner_text():
        count = lines.count()
        lines.last.scroll_into_view_if_needed()
        expect(lines).not_to_have_count(count)

    lines.filter(has_text="Round 3:").click()
    expect(guest.page.locator(".board")).to_be_in_viewport(ratio=0.99)
    expect(guest.button("Step forward")).to_be_in_viewport(ratio=1)


def test_the_round_and_the_rules_stay_in_view_and_a_changed_table_covers_no_choice(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    ada.expected_errors.append("409")
    open_with_a_shove(ada)
    ada.page.route("**/commands", lambda route: route.fulfill(status=409, json={"code": "stale"}))
    expect(ada.button("Rules")).to_be_in_viewport(ratio=0.8)
    expect(ada.page.locator(".banner").get_by_text("of 12")).to_be_in_viewport(ratio=1)
    expect(ada.page.get_by_role("img", name="House bot").first).to_be_visible()

    ada.button("Pass").click()
    expect(ada.page.locator(".banner")).to_contain_text("The table changed first.")
    expect(ada.page.locator(".toast")).to_have_count(0)


def test_on_its_side_a_phone_shows_the_plates_beside_the_hand(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport={"width": 640, "height": 360})
    open_with_a_shove(ada)
    ada.page.locator("button[data-card=shove]").click()
    assert ada.page.locator(".plate, .hand .card, .move").evaluate_all(HIDDEN) == []


def test_long_names_that_begin_alike_read_differently(new_user):
    start = unique_name("Alexandra")
    ada = new_user("#/new", name=f"{start} Johnson", viewport=PHONE)
    game_id = ada.create_table("cluk-cluk", [{}, {}, RANDOM, RANDOM])
    for surname in ("Johnston", "Smith"):
        register(ada.api, f"{start} {surname}").join(f"/v1/games/{game_id}")
    ada.open(f"#/game/{game_id}")
    shown = ada.page.locator(".seat h3 :is(bdi, .short-name):visible")
    expect(shown).to_have_text(["…Johnson", "…Johnston", "…Smith", "Silly #1", "Silly #2"])
    assert shown.evaluate_all("all => all.filter((it) => it.scrollWidth > it.clientWidth)") == []
