"""A walk through every screen of the web app."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.users import unique_name
from tests.support.api import ok, register
from tests.support.processes import eventually

RANDOM = {"bot": "random"}


def every_screen(user):
    """Show each screen in turn, and yield its name. `user` has a name."""
    page = user.page
    user.expected_errors += ["404", "409", "net::ERR_"]
    finished = user.create_table("cluk-cluk", [RANDOM])
    user.post(f"/v1/games/{finished}/commands", type="resign")
    user.post(f"/v1/games/{finished}/disputes", reason="I never get a nest.")
    terms = {"game": "piou-piou", "players": 2, "bots": ["random", "heuristic"]}
    ladder = user.post("/v1/ladders", name="Cup", games=2, wait_for_player=False, **terms)["id"]
    waiting = user.post("/v1/ladders", name="Open", games=2, wait_for_player=True, **terms)["id"]
    eventually(lambda: user.get(f"/v1/ladders/{ladder}")["status"] == "finished")
    played = user.get(f"/v1/games?ladder={ladder}")["games"][0]["id"]
    other = register(user.api, unique_name("bob"))
    watched = other.create(seats=[{}, RANDOM], first_seat=0)
    other.join(watched)
    piou_piou = user.create_table("piou-piou", [RANDOM], first_seat=0)
    cluk_cluk = user.create_table("cluk-cluk", [RANDOM] * 5, scramble="ordered")

    for name, fragment, landmark in [
        ("lobby", "#/", ".list-link"),
        ("new table", "#/new", ".seat-row"),
        ("waiting table", f"#/game/{user.create_table('piou-piou', [{}])}", ".copy"),
        ("piou piou", f"#/game/{piou_piou}", ".commentary li"),
        ("cluk cluk", f"#/game/{cluk_cluk}", ".banner.yours"),
        ("watching", f"#/game/{watched[-24:]}", ".commentary li"),
        ("game over", f"#/game/{finished}", ".dispute"),
        ("replays", "#/replays", ".list-link"),
        ("ladders", "#/ladders", ".list-link"),
        ("new ladder", "#/new-ladder", "textarea"),
        ("running ladder", f"#/ladder/{waiting}", ".copy"),
        ("finished ladder", f"#/ladder/{ladder}", ".list-link"),
        ("channel", f"#/channel/{ladder}", ".analysis .plot"),
        ("profile", f"#/player?{urlencode({'name': user.name})}", ".list-link"),
        ("quick match", "#/quick-match/cluk-cluk", ".waiting-room"),
        ("pass and play", "#/pass-and-play", ".player-row"),
        ("not found", "#/nowhere", ".error-page"),
        ("analysis", f"#/replay/{played}", ".analysis .plot"),
        ("replay", f"#/replay/{finished}", "[data-check=rules]"),
    ]:
        page.goto("about:blank")  # so each has only the stylesheets that it loads itself
        user.open(fragment)
        expect(page.locator(landmark).first).to_be_attached()
        page.locator("details").evaluate_all("all => all.forEach((one) => { one.open = true; })")
        yield name

    for label in ("Rules", "Link to this moment", "Dispute this moment", f"Player: {user.name}"):
        user.button(label).click()
        page.locator("dialog details").evaluate_all("all => all.map((one) => (one.open = true))")
        yield f"dialog {label.partition(':')[0]}"
        user.button("Close").click()

    user.button(f"Player: {user.name}").click()
    user.button("Tokens for programs").click()
    page.get_by_label("What is it for?").fill("The class's chat bot")
    user.button("Make a token").click()
    expect(page.locator(".token")).to_have_count(2)
    yield "dialog tokens"
    for _ in range(2):
        page.keyboard.press("Escape")

    for title in ("Piou Piou", "Cluk Cluk"):
        user.open("#/")
        page.get_by_role("region", name=title).get_by_role("button", name="Learn to play").click()
        expect(page.locator(".advice")).to_be_visible()
        yield f"a lesson of {title}"
        user.button("Hint").click()
        expect(page.locator(".suggested").first).to_be_visible()
        yield f"a hint in {title}"

    kept = other.create(seats=[{}, {"player": user.name}])
    user.open(f"#/game/{kept[-24:]}")
    expect(user.button("No thanks")).to_be_visible()
    yield "a kept seat"

    user.open("#/pass-and-play")
    user.button("Deal the cards").click()
    expect(page.locator(".hand-controls.cover")).to_be_visible()
    yield "cover"

    user.button(f"Player: {user.name}").click()
    page.get_by_text("Sign out").click()
    user.button("Forget this player").click()
    user.open("#/")
    page.get_by_label("Your name").fill(other.name)
    user.button("Play Piou Piou").click()
    expect(page.locator(".failure")).to_be_visible()
    page.route("**/v1/**", lambda route: route.abort())
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#connection .notice")).to_be_visible()
    yield "a guest's lobby in trouble"
    ok(user.api.delete(f"/v1/ladders/{waiting}"))
