"""Each page and each game is loaded when it is needed."""

from playwright.sync_api import expect

from tests.browser.users import unique_name


def test_the_front_page_loads_no_table_and_a_game_loads_no_other(new_user):
    ada, loaded = new_user("#/nowhere", name=unique_name("ada")), []
    ada.page.on("request", lambda request: loaded.append(request.url.partition("/static/")[2]))
    ada.page.goto("about:blank")
    ada.open("#/")
    expect(ada.button("Play Piou Piou")).to_be_visible()
    folders = {path.split("/")[1] for path in loaded if path.startswith("js/")}
    assert folders.isdisjoint({"audit", "evidence", "replay", "ladder", "disputes"})
    assert "css/table.css" not in loaded

    ada.button("Play Piou Piou").click()
    expect(ada.page.locator(".hand")).to_be_visible()
    assert {path for path in loaded if "cluk-cluk" in path} == {"js/games/cluk-cluk/about.js"}
    assert not any(path.startswith(("js/replay", "js/ladder")) for path in loaded)


def test_a_page_that_could_not_be_loaded_comes_once_the_server_is_back(new_user):
    guest = new_user()
    guest.expected_errors += ["net::ERR_", "Failed to fetch"]
    expect(guest.button("Play Piou Piou")).to_be_visible()
    guest.context.set_offline(True)
    guest.page.get_by_role("link", name="Replays", exact=True).click()
    expect(guest.page.locator("main")).to_contain_text("The server is out of reach.")
    guest.context.set_offline(False)
    expect(guest.page.get_by_role("search")).to_have_css("display", "grid")
