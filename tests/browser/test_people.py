"""Signing up at a closed server, and a banned name on the pages."""

from playwright.sync_api import expect

from tests.browser.users import User, unique_name
from tests.support.api import Caller, ok, register
from tests.support.processes import Serve, roost


def test_a_sign_up_with_a_code_survives_a_lost_answer_and_a_ban_hides_it(chromium, tmp_path):
    flags = "--registration-code", "Class 7b", "--workers", 0, "--web-processes", 1
    with Serve(tmp_path / "data", *flags) as site:
        user = User(chromium, site)
        page = user.page

        def sign_up(*codes):
            page.locator("input[name=name]").fill("Trollface")
            page.get_by_role("button", name="With friends").first.click()
            for code in codes:
                page.get_by_label("Registration code").fill(code)
                page.get_by_role("button", name="Join").click()
                if code == "wrong":
                    expect(page.locator(".failure")).to_contain_text("not this server's")

        def lose_answer(route):
            route.fetch()
            route.abort()

        user.open("#/")
        sign_up("wrong")
        page.route("**/v1/players", lose_answer)
        page.get_by_label("Registration code").fill("class 7b")
        with page.expect_event("requestfailed"):
            page.get_by_role("button", name="Join").click()
        page.goto("about:blank")
        page.unroute_all(behavior="ignoreErrors")
        user.open("#/")
        sign_up("class 7b")
        page.wait_for_url("**/#/new*")

        token = user.run("storage/players", "(it) => it.currentPlayer().token")
        troll = Caller(user.api, token)
        registered = roost("register", "ada", "--url", site.url, "--registration-code", "class 7b")
        ada = Caller(user.api, registered.stdout.strip())
        game = troll.create()
        troll.join(game)
        ok(troll.delete(f"{game}/join"))  # the audit remarks on this, by name
        troll.join(game), ada.join(game)
        ok(ada.send(game, {"type": "resign"}))
        assert roost("admin", "ban", "trollface", "--data-dir", site.data_dir).returncode == 0

        game_id = game.rpartition("/")[2]
        for fragment in (f"#/game/{game_id}", "#/replays", f"#/replay/{game_id}"):
            page.goto("about:blank")
            user.open(fragment)
            expect(page.locator("main")).to_contain_text("[banned 1]")
            assert "Trollface" not in page.locator("main").inner_html() + page.title()
        expect(page.locator("main")).to_contain_text("[banned 1] left their seat")
        assert "Trollface" not in page.locator("main").inner_html()
        user.close()


def test_a_ban_reaches_an_open_table_and_no_name_is_shown_without_the_aliases(new_user, site):
    ada = new_user("#/new", name=unique_name("ada"))
    ada.expected_errors += ["net::ERR_", "404"]
    rude, game_id = register(ada.api, unique_name("rude")), ada.create_table("piou-piou", [{}])
    rude.join(f"/v1/games/{game_id}")
    main = ada.page.locator("main")
    ada.page.clock.install()
    ada.open(f"#/game/{game_id}")
    expect(ada.page.get_by_role("log")).to_contain_text(rude.name)
    assert roost("admin", "ban", rude.name, "--data-dir", site.data_dir).returncode == 0
    ada.page.clock.fast_forward(10_000)
    expect(ada.page.get_by_role("log")).to_contain_text("[banned")
    expect(main).not_to_contain_text(rude.name)

    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    ada.page.goto("about:blank")
    ada.page.route("**/v1/aliases", lambda route: route.abort())
    ada.open(f"#/replay/{game_id}")
    expect(main).to_contain_text("The server is out of reach.")
    ada.page.unroute_all()
    players = ada.page.get_by_role("region", name="Players")
    expect(players).to_contain_text("[banned")
    expect(players.get_by_role("link")).to_have_text([ada.name])

    ada.open(f"#/player?name={rude.name}")
    expect(main).to_contain_text("No player has that name now.")
    ada.open("#/replays?player=nobody at all")
    expect(main).to_contain_text("No player is called “nobody at all”.")
