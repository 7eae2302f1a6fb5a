"""Help for a new player: the guided game, hints, and controls that say why they are off."""

import re

import pytest
from playwright.sync_api import expect

from domain.games.registry import GAMES
from domain.log.schema import by_type
from tests.browser.moves import play_by_api, wait_for_turn
from tests.browser.users import PHONE, unique_name
from tests.support.api import register

RANDOM = {"bot": "random"}


def follow_the_glow(user):
    """Make a move by tapping only what glows."""
    seq = user.page.locator(".banner").get_attribute("data-seq")
    moved = user.page.locator(f".banner:not([data-seq='{seq}'])")
    glowing = user.page.locator(".suggested[aria-description=Suggested]")
    for _ in range(5):
        expect(moved.or_(glowing).first).to_be_visible()
        if moved.count():
            return
        glowing.first.click()
        expect(user.page.locator(".hand-controls [aria-busy]")).to_have_count(0)
    pytest.fail("the glow leads to no move")


@pytest.mark.parametrize("title", ["Piou Piou", "Cluk Cluk"])
def test_a_guest_is_taught_one_idea_at_a_time_in_a_private_game_with_no_clock(new_user, title):
    child = new_user(viewport=PHONE)
    page, advice = child.page, child.page.locator(".advice")
    page.get_by_role("region", name=title).get_by_role("button", name="Learn to play").click()
    expect(advice).to_contain_text("win")
    token = child.run("storage/players", "(it) => it.currentPlayer().token")
    child.api.headers["Authorization"] = f"Bearer {token}"
    [game] = child.get("/v1/me")["games"]
    assert (game["seats"][1]["name"], game["deadline"]) == ("gentle", None)
    assert game["id"] not in str(child.get("/v1/games"))

    told = []
    for _ in range(10):
        expect(child.button("OK").or_(page.locator(".suggested")).first).to_be_visible()
        expect(advice.locator(".art").first).to_be_in_viewport()
        if not child.button("OK").count():
            break
        told.append(advice.inner_text())
        child.button("OK").click()
    assert len(told) == len(set(told)) > 0
    best, lesson = child.get(f"/v1/games/{game['id']}/hint")["move"], advice.inner_text()
    follow_the_glow(child)
    events = child.get(f"/v1/games/{game['id']}/events?after={game['seq']}")["events"]
    assert events[0]["data"]["move"].items() >= best.items()

    page.reload()
    expect(page.locator(".banner")).to_contain_text("Your move!")
    for text in (*told, lesson):
        expect(page.locator(".banner")).not_to_contain_text(text.splitlines()[0])
    child.button("Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(page.get_by_role("link", name="Now play a real game")).to_be_visible()


def test_a_guided_game_teaches_the_turn_limit_by_which_it_ends(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    game_id = ada.create_table("piou-piou", [RANDOM], first_seat=0, max_turns=1, move_seconds=None)
    ada.run("storage/guides", "(it, id) => [it.saveLessonsSeen(id, ['aim', 'collect'])]", game_id)
    ada.open(f"#/game/{game_id}")
    expect(ada.page.locator(".banner")).to_contain_text("Turn 1 of 1")
    expect(ada.page.locator(".advice")).to_contain_text("the most chicks win")
    ada.button("OK").click()
    follow_the_glow(ada)
    expect(ada.page.locator(".banner")).to_contain_text("at the turn limit")
    expect(ada.page.get_by_role("link", name="Now play a real game")).to_be_visible()


def test_every_type_of_move_has_a_lesson(run_js):
    taught = """({ GAMES, loadedGame }) => [...GAMES.keys()].map((name) =>
        [name, loadedGame(name).guide.LESSONS.flatMap(({ move }) => move ?? []).sort()])"""
    assert dict(run_js("games/registry", taught)) == {
        name: sorted(by_type(game.shapes.move)) for name, game in GAMES.items()
    }


def test_a_hint_shows_the_best_move_and_why_and_only_against_the_house(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    game_id = ada.create_table("cluk-cluk", [RANDOM] * 2, scramble="ordered", move_seconds=None)
    snapshot = play_by_api(ada, game_id, lambda it: it["turn"] > 3 and len(it["legal"]) > 2)
    hint = ada.get(f"/v1/games/{game_id}/hint")
    ada.open(f"#/game/{game_id}")
    expect(ada.page.get_by_role("log")).to_contain_text(f"Round {snapshot['turn']}:")
    for out_of_the_way in (".clock", ".signing-note", "text=Dispute this moment", ".suggested"):
        expect(ada.page.locator(out_of_the_way)).to_be_hidden()

    ada.button("Hint").click()
    expect(ada.page.locator(".advice")).to_contain_text(hint["why"])
    follow_the_glow(ada)
    events = ada.get(f"/v1/games/{game_id}/events?after={snapshot['seq']}")["events"]
    assert events[0]["data"]["move"] == hint["move"]
    expect(ada.page.locator(".advice")).to_have_count(0)

    with_a_friend = ada.create_table("piou-piou", [{}, RANDOM], first_seat=0)
    register(ada.api).join(f"/v1/games/{with_a_friend}")
    ada.open(f"#/game/{with_a_friend}")
    expect(ada.page.locator(".signing-note")).to_be_visible()
    expect(ada.button("Hint")).to_have_count(0)


def test_a_move_that_is_off_says_what_it_needs(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    game_id = ada.create_table("piou-piou", [RANDOM], first_seat=0)
    shown = wait_for_turn(ada, game_id)
    shown["view"]["hand"] = ["hen", "hen", "hen", "fox"]
    shown["legal"] = [{"type": "discard", "card": card} for card in ("hen", "fox")]
    ada.page.route(f"**/v1/games/{game_id}", lambda route: route.fulfill(json=shown))
    ada.open(f"#/game/{game_id}")

    expect(ada.button("Hatch a chick").locator("[href='#art-egg']")).to_have_count(1)
    for label, why in {
        "Hatch a chick": "You need an egg.",
        "Lay an egg": "You need a rooster and a nest.",
        "Send the fox": "Nobody has an egg to steal.",
        "Tap a card to swap it": re.compile("First tap the card"),
    }.items():
        ada.button(label).click(force=True)
        expect(ada.page.locator(".why-off")).to_have_text(why)
        expect(ada.page.locator(".why-off")).to_be_in_viewport(ratio=1)
