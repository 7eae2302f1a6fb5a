"""Quick match, and several players on one device."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.moves import choose, play
from tests.browser.users import DESKTOP, PHONE, unique_name
from tests.support.api import ok, register


def tile_button(user, title, name):
    return user.page.get_by_role("region", name=title).get_by_role("button", name=name)


def test_one_button_seats_two_strangers_at_one_table(new_user):
    users = new_user(name=unique_name("ada")), new_user(viewport=PHONE)
    for user in users:
        tile_button(user, "Piou Piou", "Quick match").click()
    for user in users:
        expect(user.page.locator(".hand-controls")).to_be_visible()
    assert users[0].page.url == users[1].page.url
    users[0].page.go_back()
    expect(users[0].page.get_by_role("region", name="Your games")).to_be_visible()


def test_the_house_is_offered_to_a_player_who_waits_and_leaving_ends_the_wait(new_user):
    ada = new_user(name=unique_name("ada"))
    tile_button(ada, "Cluk Cluk", "Quick match").click()
    ada.button("Stop looking").click()
    expect(ada.page.locator(".game-tiles")).to_be_visible()

    def after_a_long_wait(route):
        route.fulfill(json=route.fetch().json() | {"house_offered": True})

    bo = new_user(name=unique_name("bo"))
    bo.page.route("**/v1/quick-match", after_a_long_wait)
    tile_button(bo, "Cluk Cluk", "Quick match").click()
    bo.button("Play the Clever bot instead").click()
    expect(bo.page.locator(".hand-controls")).to_be_visible()
    [game] = bo.get("/v1/me")["games"]
    assert [seat["name"] for seat in game["seats"]] == [bo.name, "heuristic"]


@pytest.mark.parametrize("game", ["piou-piou", "cluk-cluk"])
def test_children_share_a_tablet_and_see_only_their_own_cards(new_user, game):
    tablet = new_user(f"#/pass-and-play?game={game}", name=unique_name("Ann"), viewport=PHONE)
    page, names = tablet.page, [tablet.name, unique_name("Bo")]
    page.get_by_label("Player 2").fill(tablet.name)
    tablet.button("Deal the cards").click()
    expect(page.locator(".failure")).to_contain_text("a name of their own")
    page.get_by_label("Player 2").fill(names[1])
    tablet.button("Deal the cards").click()
    cover = page.get_by_role("region", name="Cover")
    expect(cover).to_be_visible()
    game_id = re.search(r"[0-9a-f]{24}", page.url)[0]
    saved = page.evaluate("JSON.parse(localStorage['roost.players'])")
    tokens = {player["name"]: player["token"] for player in saved}

    def uncover_next():
        name = names[tablet.snapshot(game_id)["awaiting"][0]]
        headers = {"Authorization": f"Bearer {tokens[name]}"}
        own = tablet.api.get(f"/v1/games/{game_id}", headers=headers).json()
        tablet.wait_for_seq(own["seq"])
        if name != holder:
            expect(cover).to_be_in_viewport()
            assert tablet.hand() == []
            tablet.button(f"I am {name}: show my cards").click()
        expect(page.get_by_role("region", name="Your cards")).to_be_visible()
        assert set(tablet.hand()) == set(own["view"]["hand"])
        assert own["seat_key"]
        assert own["deadline"] is None
        return name, own

    holder = None
    for _ in range(4):
        holder, own = uncover_next()
        play(tablet, own, choose(own))
    page.reload()
    holder = None
    uncover_next()
    tablet.button("Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".badge")).to_contain_text("Verified")
    page.go_back()
    tablet.button("Rematch").click()
    expect(cover).to_be_visible()
    assert game_id not in page.url
    expect(page.locator("#account")).to_contain_text(tablet.name)


def test_a_partner_who_has_gone_is_not_called_found_and_one_can_stop_looking_offline(new_user):
    ada = new_user(name=unique_name("ada"))
    ada.expected_errors.append("net::ERR_")
    gone = register(ada.api)
    expect(ada.button("Play Piou Piou")).to_be_visible()
    ok(gone.post("/v1/quick-match", {"game": "piou-piou"}))
    tile_button(ada, "Piou Piou", "Quick match").click()
    expect(ada.page.get_by_role("status")).to_have_text(
        "Looking for another player… Waiting for one to sit down."
    )
    ada.page.wait_for_event("request", lambda it: it.url.endswith("/quick-match"))  # it has loaded
    ada.page.route("**/v1/**", lambda route: route.abort())
    ada.button("Stop looking").click()
    ada.page.wait_for_url("**/#/")
    ok(gone.delete("/v1/quick-match", game="piou-piou"))


def deal_for_two(new_user, game, **options):
    """(a device at the cover of a new game, its two children's names in the order of play)."""
    tablet = new_user(f"#/pass-and-play?game={game}", name=unique_name("Ann"), **options)
    other = unique_name("Ben")
    tablet.page.get_by_label("Player 2").fill(other)
    tablet.button("Deal the cards").click()
    first = tablet.page.locator(".cover h2 bdi").inner_text()
    return tablet, [first, other if first == tablet.name else tablet.name]


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP, {"width": 640, "height": 360}])
def test_a_second_tap_on_pass_never_lifts_the_next_cover(new_user, viewport):
    tablet, (first, second) = deal_for_two(new_user, "cluk-cluk", viewport=viewport)
    tablet.button(f"I am {first}: show my cards").click()
    tablet.button("Pass").hover()
    where = tablet.button("Pass").bounding_box()
    tablet.button("Pass").click()

    lift = tablet.button(f"I am {second}: show my cards")
    expect(lift).to_be_in_viewport()
    box = lift.bounding_box()
    is_above, is_left = box["y"] + box["height"] < where["y"], box["x"] + box["width"] < where["x"]
    assert is_above or is_left or box["y"] > where["y"] + where["height"]


def test_a_second_tap_leaves_the_cover_down_where_a_small_screen_puts_it_under_the_finger(new_user):
    script = "localStorage.setItem('roost.settleMs', 1500)"  # leaves a slow machine time
    small = {"viewport": {"width": 533, "height": 320}, "hasty": False, "script": script}
    tablet, (first, second) = deal_for_two(new_user, "cluk-cluk", **small)
    page, lift = tablet.page, tablet.button(f"I am {second}: show my cards")
    for label in (f"I am {first}: show my cards", "Pass"):
        tablet.button(label).hover()
        page.wait_for_timeout(1600)
        where = tablet.button(label).bounding_box()
        tablet.button(label).click()
    lift.wait_for()
    page.wait_for_timeout(1600)
    again = {
        "clientX": where["x"] + where["width"] / 2,
        "clientY": where["y"] + where["height"] / 2,
    }
    lift.dispatch_event("pointerdown")
    lift.dispatch_event("click", again | {"detail": 1})
    page.wait_for_timeout(300)
    lift.press("Enter")
    expect(tablet.button("Hide my cards")).to_be_visible()


def test_forgetting_a_player_signs_nobody_else_in_and_uncovers_no_hand(new_user):
    tablet, names = deal_for_two(new_user, "piou-piou")
    [other] = set(names) - {tablet.name}
    page = tablet.page
    tablet.button(f"Player: {tablet.name}").click()
    page.get_by_text("Sign out").click()
    tablet.button("Forget this player").click()
    page.reload()
    second_tab = tablet.context.new_page()
    second_tab.goto(page.url)
    for each in (page, second_tab):
        expect(each.get_by_role("button", name="Player: Guest")).to_be_visible()

    tablet.button("Player: Guest").click()
    page.get_by_role("dialog").get_by_label("Your name").fill(f" {other.lower()}")
    page.keyboard.press("Enter")
    expect(tablet.button(f"Player: {other}")).to_be_visible()
    expect(page.locator(".cover, .notice")).to_be_visible()
    assert tablet.hand() == []


def test_either_child_disputes_a_game_on_one_device(new_user):
    tablet, names = deal_for_two(new_user, "piou-piou")
    [other] = set(names) - {tablet.name}
    tablet.unfold_disputes()
    tablet.button("Dispute this moment").click()
    tablet.page.get_by_label("Who disputes it").select_option(label=other)
    tablet.page.get_by_label("What went wrong?").fill("She looked.")
    tablet.button("File the dispute").click()
    expect(tablet.page.locator(".dispute summary")).to_contain_text(f"by {other}")
