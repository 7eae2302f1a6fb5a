"""The house bots that the app offers, and those that it picks by default."""

import json
from contextlib import closing

from playwright.sync_api import expect

from benchmarks.compare import checkout_of
from tests.browser.users import PHONE, User, unique_name
from tests.support.processes import Serve, eventually
from tests.upgrades.test_newer_bots import RELEASED_ROOST, REVISIONS

LEVELS = ["Silly", "Gentle", "Clever", "Cunning", "Expert"]


def test_a_phone_offers_the_bots_in_order_of_strength(new_user):
    ada = new_user(name=unique_name("ada"), viewport=PHONE)
    choices = ada.page.get_by_role("group", name="The bots are")
    expect(choices.locator("label")).to_have_text(LEVELS)
    expect(choices.get_by_label("Clever")).to_be_checked()
    assert not ada.overflow()
    choices.get_by_label("Gentle").check()
    ada.button("Play Piou Piou").click()
    expect(ada.page.locator(".seat h3 bdi").last).to_have_text("Gentle bot")


def test_a_new_ladder_and_an_exhibition_get_the_newer_bots_only_if_asked(new_user):
    ada = new_user("#/new-ladder", name=unique_name("ada"))
    boxes = ada.page.get_by_role("group", name="House bots to enter").get_by_role("checkbox")
    expect(boxes).to_have_count(len(LEVELS))
    assert [box.is_checked() for box in boxes.all()] == [True, False, True, True, False]
    ada.open("#/")
    ada.button("Exhibition").first.click()
    names = ada.page.locator(".seat h3 bdi")
    expect(names).to_have_text(["Silly bot", "Clever bot", "Cunning bot"])


def test_a_search_never_takes_a_player_for_the_bot_of_that_name(run_js):
    shown = run_js(
        "games/house-bots",
        """({ botCalled, botName, playerOrBotName }) => [
            botCalled("expert bot"), botName("expert (house)"),
            playerOrBotName("expert (house)"), playerOrBotName("expert"),
        ]""",
    )
    assert shown == ["expert (house)", "Expert bot", "Expert bot", "expert"]


def test_the_released_app_calls_the_newer_bots_game_sound(new_user, chromium, tmp_path):
    ada = new_user(name=unique_name("ada"))
    seats, options = [{"bot": "expert"}, {"bot": "gentle"}], {"bot_delay_ms": 0}
    game = ada.post("/v1/games", game="cluk-cluk", seats=seats, options=options)["id"]
    eventually(lambda: ada.snapshot(game)["result"])
    with (
        checkout_of(REVISIONS["1.1"]) as release,
        Serve(
            tmp_path / "data", env={"PYTHONPATH": str(release.folder)}, roost=RELEASED_ROOST
        ) as old,
        closing(User(chromium, old)) as guest,
    ):
        guest.open_file(json.dumps(ada.get(f"/v1/games/{game}/replay")).encode())
        expect(guest.page.locator(".badge summary")).to_contain_text("Sound, but signer unknown")


def test_the_server_refuses_the_apps_own_names_and_an_older_player_with_one_is_marked(new_user):
    guest = new_user("#/new")
    names = """({ botName, seatNames }, bots) => [
        seatNames([...bots, bots[0]].map((name) => ({ kind: "bot", name })).concat({ name: null })),
        seatNames([{ kind: "player", name: "clever  BOT" }, { kind: "bot", name: "heuristic" }]),
    ]"""
    own, shown = guest.run(
        "games/house-bots table/names", names, guest.get("/v1/rules")["all_bots"]
    )
    assert {guest.api.post("/v1/players", json={"name": it}).status_code for it in own} == {409}
    assert shown == ["clever  BOT (a player)", "Clever bot"]

    guest.page.route("**/v1/players/*", lambda route: route.fulfill(json={"name": "Clever bot"}))
    with guest.page.expect_request("**/v1/games?*player=Clever+bot*"):
        guest.open("#/replays?player=Clever bot")
