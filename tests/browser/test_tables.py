"""Getting to a table, staying at it, and leaving it."""

import re

from playwright.sync_api import expect

from tests.browser.moves import choose, play, play_by_api, wait_for_turn
from tests.browser.users import PHONE, unique_name
from tests.support.processes import eventually

RANDOM = {"bot": "random"}
MARKUP = "<img src=x onerror=alert(1)>"
COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { notes += 1; start.call(this, at); };
"""


def seated(new_user, name=None, **options):
    """A user at a game of Piou Piou against a bot, with the first move."""
    user = new_user("#/new", name=name or unique_name("ada"), **options)
    game_id = user.create_table("piou-piou", [RANDOM], first_seat=0)
    user.open(f"#/game/{game_id}")
    expect(user.page.locator(".banner")).to_contain_text("Your move!")
    return user, game_id


def test_a_name_and_one_click_start_a_game_against_a_bot(new_user):
    guest, name = new_user(), unique_name("Zoë")
    guest.page.get_by_label("Your name").fill(name)
    guest.button("Play Piou Piou").click()

    expect(guest.page.locator(".hand-controls .card")).to_have_count(4)
    expect(guest.page.locator(".seat h3 bdi")).to_have_text([name, "Clever bot"])
    guest.button("Rules").click()
    expect(guest.page.get_by_role("dialog")).to_contain_text("Play two hens")


def test_a_name_that_is_taken_is_refused_in_words(new_user):
    guest = new_user()
    guest.expected_errors.append("409")
    name = guest.post("/v1/players", name=unique_name("first"))["name"]
    guest.page.get_by_label("Your name").fill(name)
    guest.button("Play Cluk Cluk").click()

    expect(guest.page.locator(".failure")).to_contain_text("Another player has that name")
    expect(guest.page.get_by_label("Your name")).to_be_focused()


def test_an_exhibition_is_watched_and_is_listed_as_live(new_user):
    guest = new_user()
    guest.page.get_by_label("Let anyone watch my game").check()
    guest.button("Exhibition").first.click()

    expect(guest.page.locator(".heading")).to_contain_text("Watching")
    expect(guest.page.get_by_role("log")).to_contain_text(re.compile("lays an egg|discards a"))
    fragment = guest.page.evaluate("location.hash")
    guest.open("#/")
    expect(guest.page.get_by_label("Live now").locator(f"[href='{fragment}']")).to_be_visible()


def test_a_reload_comes_back_to_the_same_seat_and_the_keyboard_plays_on(new_user):
    ada, game_id = seated(new_user)
    snapshot = play_by_api(ada, game_id, lambda now: now["turn"] > 1 and not now["view"]["fox"])
    ada.page.reload()
    ada.wait_for_seq(snapshot["seq"])
    assert ada.hand() == snapshot["view"]["hand"]

    ada.page.locator(".hand-controls .card").last.focus()
    ada.page.keyboard.press("Enter")
    for _ in range(5):
        if "Swap the" not in ada.page.locator(":focus").inner_text():
            ada.page.keyboard.press("Tab")
    ada.page.keyboard.press("Space")

    card = snapshot["view"]["hand"][-1]
    expect(ada.page.get_by_role("log")).to_contain_text(f"{ada.name} discards a {card}")
    moved = eventually(
        lambda: ada.get(f"/v1/games/{game_id}/events?after={snapshot['seq']}")["events"]
    )
    assert moved[0]["data"]["move"] == {"type": "discard", "card": card}
    expect(ada.page.locator(".hand-controls :focus, .hand-controls:focus")).to_have_count(1)


def test_a_move_tapped_while_the_server_is_down_is_played_once_when_it_is_back(new_user, site):
    ada, game_id = seated(new_user)
    ada.expected_errors += ["net::ERR_", "503"]
    site.stop()
    try:
        expect(ada.page.locator(".notice")).to_contain_text("Trying again")
        ada.page.locator(".hand-controls .card").first.click()
        ada.page.get_by_text("Swap the").click()
    finally:
        site.start()

    expect(ada.page.locator(".notice")).to_have_count(0)
    expect(ada.page.get_by_role("log").get_by_text(f"{ada.name} discards")).to_have_count(1)
    snapshot = wait_for_turn(ada, game_id)
    assert snapshot["turn"] == 3
    play(ada, snapshot, choose(snapshot))


def test_a_name_and_a_cluck_made_of_html_stay_text_and_the_cluck_can_be_muted(new_user):
    ada, game_id = seated(new_user, MARKUP, script=COUNT_NOTES)

    def hatch(cluck):
        nonlocal game_id
        while (now := play_by_api(ada, game_id, lambda now: {"type": "hatch"} in now["legal"]))[
            "result"
        ]:
            game_id = ada.create_table("piou-piou", [RANDOM])
            ada.open(f"#/game/{game_id}")
        ada.wait_for_seq(now["seq"])
        ada.page.get_by_label("Your cluck").fill(cluck)
        before = ada.page.evaluate("notes")
        play(ada, now, {"type": "hatch"})
        expect(ada.page.get_by_role("log")).to_contain_text(f'{MARKUP} clucks "{cluck}"')
        return ada.page.evaluate("notes") - before

    assert hatch("<script>alert(2)</script>") > 0
    ada.button("Mute").click()
    assert hatch("<b>bok</b>") == 0
    expect(ada.page.locator(".seat.you h3 bdi")).to_have_text(MARKUP)
    expect(ada.page.locator("main img, main script, #account img")).to_have_count(0)
    play_by_api(ada, game_id)
    for fragment in ("#/", "#/replays", f"#/replay/{game_id}"):
        ada.open(fragment)
        expect(ada.page.locator("main")).to_contain_text(MARKUP)
        expect(ada.page.locator("main img, main script")).to_have_count(0)


def test_after_a_resignation_both_players_meet_at_the_rematch(new_user):
    ada, bob = (
        new_user("#/new", name=unique_name("ada")),
        new_user("#/new", name=unique_name("bob")),
    )
    game_id = ada.create_table("cluk-cluk", [{"player": bob.name}])
    bob.open("#/")
    bob.page.get_by_text("A seat is kept for you").click()
    bob.button("Sit here").click()
    ada.open(f"#/game/{game_id}")
    ada.button("Resign").click()
    ada.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(bob.page.locator(".banner")).to_contain_text("You win!")

    ada.button("Rematch").click()
    bob.button(f"Join {ada.name}'s rematch").click()

    for player in (ada, bob):
        expect(player.page.locator(".banner")).to_contain_text("Your move!")
    assert ada.page.url == bob.page.url
    assert game_id not in ada.page.url


def test_a_private_table_needs_its_link_which_is_copied_even_over_plain_http(new_user):
    host = new_user("#/new", name=unique_name("host"), plain_http=True)
    assert host.page.evaluate("[navigator.clipboard, crypto.subtle]") == [None, None]
    host.button("Lay the table").click()
    host.button("Copy").click()
    expect(host.page.locator(".copy")).to_contain_text("Copied.")
    link = host.page.get_by_label("Link").input_value()
    host.page.locator(".account").click()
    host.page.get_by_label("A new player").press("ControlOrMeta+v")
    expect(host.page.get_by_label("A new player")).to_have_value(link[:32])

    fragment = link[link.index("#") :]
    guest = new_user("#/new")
    guest.expected_errors.append("404")
    guest.open(fragment.split("?")[0])
    expect(guest.page.locator("main")).to_contain_text("needs its whole invite link")
    guest.open(fragment)
    guest.button("Sit here").click()
    guest.button("That's me").click()
    expect(guest.page.locator(".hand-controls .card")).to_have_count(4)


def test_every_screen_fits_a_phone_with_large_and_named_controls(new_user):
    ada = new_user(name=unique_name("W" * 27), viewport=PHONE, color_scheme="dark")
    running = ada.create_table("cluk-cluk", [RANDOM] * 5, scramble="ordered")
    finished = ada.create_table("piou-piou", [RANDOM] * 4, max_turns=6)
    play_by_api(ada, finished)
    screens = {
        f"#/game/{running}": ".hand-controls",
        f"#/game/{ada.create_table('piou-piou', [{}])}": ".copy",
        f"#/replay/{finished}": ".badge[data-state=passed]",
        "#/": ".list-link",
        "#/new": ".seat-row",
        "#/replays": ".drop",
        "#/new-ladder": "textarea",
    }
    for fragment, landmark in screens.items():
        ada.open(fragment)
        expect(ada.page.locator(landmark).first).to_be_visible()
        # A control in a folded section has no reliable size.
        ada.page.locator("details").evaluate_all("all => all.forEach((one) => one.open = true)")
        small = ada.page.locator(".button, .move, button.card, select, nav a").evaluate_all(
            "all => all.filter((one) => one.checkVisibility())"
            ".filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44)"
            ".map((one) => one.outerHTML)"
        )
        tree = ada.page.locator("body").aria_snapshot()
        nameless = re.findall(r"- (?:button|link|textbox|combobox|slider|img)(?! \").*", tree)
        assert (fragment, ada.overflow(), small, nameless) == (fragment, 0, [], [])


def test_the_new_table_form_sends_only_the_chosen_games_own_options(new_user):
    ada = new_user("#/new", name=unique_name("ada"))

    def created_options():
        with ada.page.expect_request("**/v1/games") as request:
            ada.button("Lay the table").click()
        expect(ada.page.locator(".sign")).to_be_visible()
        return request.value.post_data_json["options"]

    shared = {"move_seconds": 60, "bot_delay_ms": 1500, "private": True}
    ada.page.get_by_label("The youngest").check()
    ada.page.get_by_label("Age at seat 1").fill("9")
    ada.page.get_by_label("Age at seat 2").fill("6")
    assert created_options() == {**shared, "first_seat": 1}

    ada.open("#/new")
    for choice in ("The youngest", "Cluk Cluk", "In turn"):
        ada.page.get_by_label(choice).check()
    assert created_options() == {**shared, "scramble": "ordered"}
    expect(ada.page.locator(".sign")).to_have_text("1 minute a move · in turn · private")
