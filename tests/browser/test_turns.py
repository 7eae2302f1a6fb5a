"""A player is told of their turn, of what the clock played, and of a table that is turned down."""

from playwright.sync_api import expect

from tests.browser.users import PHONE, unique_name
from tests.support.api import ok, register

SPIES = """
window.heard = [];
window.told = [];
Object.defineProperty(document, "hidden", { get: () => Boolean(window.isAway) });
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { heard.push(this.type); start.call(this, at); };
window.Notification = class {
    static permission = "default";
    static requestPermission = async () => (this.permission = "granted");
    constructor(title) { told.push(title); }
    close() {}
};
"""


def discard(player, game):
    return ok(player.send(game, next(it for it in player.see(game)["legal"] if "card" in it)))


def test_a_turn_chimes_and_in_a_hidden_tab_is_a_notification_if_allowed(new_user):
    ada = new_user("#/new", name=unique_name("ada"), script=SPIES)
    bob, game = register(ada.api), f"/v1/games/{ada.create_table('piou-piou', [{}], first_seat=1)}"
    bob.join(game)
    ada.open(f"#/game/{game[-24:]}")
    ada.page.locator(".banner").click()

    def next_turn():
        """Return how many notes, and which notifications, ada has had by her next turn."""
        if ada.get(game)["legal"]:
            card = ada.get(game)["view"]["hand"][0]
            ada.wait_for_seq(ada.post(f"{game}/commands", type="discard", card=card)["seq"])
        ada.wait_for_seq(discard(bob, game)["seq"])
        return ada.page.evaluate("[heard.length, told]")

    ada.page.evaluate("isAway = true")
    assert next_turn() == [2, []]
    ada.button("Notify me of my turn").click()
    expect(ada.button("Notify me of my turn")).to_have_count(0)
    assert next_turn() == [4, ["Your move!"]]
    ada.page.evaluate("isAway = false")
    ada.button("Mute").click()
    assert next_turn() == [4, ["Your move!"]]


def test_after_a_timeout_a_phone_says_what_was_played_and_no_card_is_raised(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    game_id = ada.create_table("piou-piou", [{}], first_seat=1, move_seconds=7)
    ada.open(f"#/game/{game_id}")
    expect(ada.page.locator(".banner")).to_contain_text("Waiting for players")
    bob, game = register(ada.api), f"/v1/games/{game_id}"
    bob.join(game), discard(bob, game)
    oldest = ada.snapshot(game_id)["view"]["hand"][0]
    ada.page.locator("button[data-card][aria-disabled=false]").last.click()

    note = ada.page.locator(".banner .note")
    expect(note).to_have_text(
        f"Time ran out. The clock chose for you: Swap the {oldest}.", timeout=20_000
    )
    discard(bob, game)
    expect(ada.page.locator(".banner")).to_contain_text("Your move!")
    expect(note).to_be_in_viewport()
    expect(ada.page.locator(".card[aria-pressed=true]")).to_have_count(0)


def test_the_focus_stays_at_the_table_when_the_game_ends(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], first_seat=0, max_turns=1)
    ada.open(f"#/game/{game_id}")
    ada.page.locator("button[data-card]").first.press("Enter")
    ada.page.get_by_role("button", name="Swap the").press("Enter")
    expect(ada.button("Rematch")).to_be_visible()
    expect(ada.page.locator(".play-area")).to_be_focused()


def test_a_rematch_is_declined_and_the_other_player_is_told(new_user):
    ada, bob = (new_user("#/new", name=unique_name(name)) for name in ("ada", "bob"))
    game_id = ada.create_table("piou-piou", [{}])
    bob.post(f"/v1/games/{game_id}/join")
    bob.post(f"/v1/games/{game_id}/commands", type="resign")
    for user in (ada, bob):
        user.open(f"#/game/{game_id}")
    ada.button("Rematch").click()
    expect(ada.page.locator(".banner")).to_contain_text("Waiting for players")

    bob.button("No thanks").click()

    expect(ada.page.locator(".banner")).to_contain_text(f"{bob.name} said no thanks")
    expect(bob.button("Rematch")).to_be_visible()
    assert ada.get("/v1/me")["games"] == []

    ada.page.go_back()
    ada.button("Rematch").click()
    expect(ada.page.locator(".banner")).to_contain_text("Waiting for players")
    ada.page.go_back()
    bob.button("No thanks").click()
    expect(ada.page.locator(".play-area")).to_contain_text(f"{bob.name} said no thanks")


def test_a_host_on_the_front_page_is_told_once_of_a_kept_seat_that_is_declined(new_user):
    ada, bob = (new_user("#/new", name=unique_name(name)) for name in ("ada", "bob"))
    game_id = ada.create_table("cluk-cluk", [{"player": bob.name}], private=True)
    for user in (ada, bob):
        user.open("#/")
        expect(user.page.locator(f"[href$='{game_id}']")).to_be_visible()
    bob.page.locator(f"[href$='{game_id}']").click()
    bob.button("No thanks").click()

    expect(ada.page.locator("main")).to_contain_text(f"{bob.name} said no thanks to your game")
    ada.button("OK").click()
    ada.page.reload()
    for user in (ada, bob):
        expect(user.button("Play Piou Piou")).to_be_visible()
        expect(user.page.locator("main")).not_to_contain_text("no thanks")
