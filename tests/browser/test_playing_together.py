"""Quick match, and several players on one device."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.moves import choose, play
from tests.browser.users import PHONE, unique_name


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
