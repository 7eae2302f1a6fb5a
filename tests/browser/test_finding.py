"""Finding any game, and something to watch."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.users import PHONE, unique_name
from tests.support.processes import roost

BOTS = [{"bot": "random"}, {"bot": "heuristic"}]


def lost_game(user, game="piou-piou", bot="random", **options):
    game_id = user.create_table(game, [{"bot": bot}], bot_delay_ms=60_000, **options)
    user.post(f"/v1/games/{game_id}/commands", type="resign")
    return game_id


def expect_games(user, region, ids):
    links = user.page.get_by_role("region", name=region).locator("[href^='#/replay/']")
    expect(links).to_have_count(len(ids))
    assert {link.get_attribute("href").split("/")[-1] for link in links.all()} == set(ids)


def test_a_search_is_kept_in_the_address_and_names_lead_to_profiles(new_user):
    zone = "Pacific/Kiritimati"
    ada = new_user("#/new", name=unique_name("a/d?a"), viewport=PHONE, timezone_id=zone)
    ada.expected_errors.append("404")  # the app asks whether a player is called "silly bot"
    silly, clever = lost_game(ada), lost_game(ada, bot="heuristic")
    cluk, private = lost_game(ada, "cluk-cluk"), lost_game(ada, private=True)
    day = datetime.fromisoformat(ada.snapshot(silly)["created_at"]).astimezone(ZoneInfo(zone))
    ada.open("#/replays")
    expect_games(ada, "Yours", [silly, clever, cluk, private])
    expect(ada.page.get_by_role("region", name="Yours")).to_contain_text(str(day.year))

    ada.page.get_by_label("Player", exact=True).fill(ada.name.upper())
    ada.page.get_by_label("Opponent").fill("silly bot")
    ada.page.locator("[name=game]").select_option("piou-piou")
    ada.page.get_by_label("Day", exact=True).fill(f"{day:%Y-%m-%d}")
    ada.button("Search").click()
    expect_games(ada, "Everyone's", [silly])
    ada.page.reload()
    expect_games(ada, "Yours", [silly, private])
    assert ada.overflow() <= 0
    ada.page.get_by_label("Day", exact=True).fill(f"{day - timedelta(1):%Y-%m-%d}")
    ada.button("Search").click()
    expect(ada.page.get_by_role("region", name="Everyone's")).to_contain_text("No game matches.")

    ada.page.go_back()
    ada.page.get_by_role("link", name=ada.name, exact=True).first.click()
    expect(ada.page.get_by_role("region", name="Record")).to_contain_text("won 0 · lost 2")
    ada.page.get_by_role("link", name="Losses").click()
    expect_games(ada, "Everyone's", [silly, clever, cluk])


def test_a_new_ruling_is_marked_until_it_has_been_opened(new_user, site):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = lost_game(ada)
    dispute = ada.post(f"/v1/games/{game_id}/disputes", reason="the fox")["id"]
    ruling = dispute, "--reject", "The log is right."
    assert roost("disputes", "--data-dir", site.data_dir, *ruling).returncode == 0
    ada.open("#/replays")
    expect(ada.page.get_by_role("region", name="Yours")).to_contain_text("New ruling")
    ada.page.get_by_role("region", name="New rulings").locator("[href^='#/replay/']").click()
    expect(ada.page.locator("main")).to_contain_text("The log is right.")
    with ada.page.expect_response("**/v1/me/disputes*"):
        ada.page.go_back()
    expect_games(ada, "Yours", [game_id])
    expect(ada.page.locator("main")).not_to_contain_text("New ruling")


def test_a_ladder_links_to_its_losses_and_plays_its_games_on_a_channel(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    terms = {"game": "piou-piou", "players": 2, "bots": ["random", "heuristic"], "games": 4}
    ladder = ada.post("/v1/ladders", name="Hens", private=True, **terms)["id"]
    ada.open(f"#/ladder/{ladder}")
    expect(ada.page.locator(".progress")).to_contain_text("Finished")
    games = ada.get(f"/v1/games?ladder={ladder}")["games"]
    losses = ada.page.locator(".head-to-head").get_by_role("link", name="losses").last
    loser = re.search(r"player=(\w+)", losses.get_attribute("href"))[1]
    losses.click()
    lost = [g["id"] for g in games if g["seats"][g["result"]["ranks"].index(1)]["name"] != loser]
    expect_games(ada, "Everyone's", lost)
    expect(ada.page.locator("[name=ladder] :checked")).to_have_text("Hens")

    ada.page.go_back()
    ada.page.clock.install()
    ada.page.get_by_role("link", name="Watch", exact=True).click()
    stage, banner = ada.page.locator(".play-area"), ada.page.locator(".banner")
    expect(stage).to_have_attribute("data-game", games[0]["id"])
    expect(ada.page.locator(".short-standings li")).to_have_count(2)
    expect(stage.locator(".small-cards.open .card")).to_have_count(8)
    expect(banner).not_to_have_class(re.compile("over"))
    while stage.get_attribute("data-game") == games[0]["id"]:
        ada.page.clock.run_for(6000)
    expect(stage).to_have_attribute("data-game", games[1]["id"])


def test_every_live_game_can_be_reached_and_bots_show_their_cards_on_request(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    wanted = {"game": "piou-piou", "seats": BOTS, "options": {"bot_delay_ms": 3_600_000}}
    oldest, *_ = [ada.post("/v1/games", **wanted)["id"] for _ in range(13)]
    ada.open("#/")
    ada.page.get_by_role("link", name="All live games").click()
    ada.page.get_by_role("region", name="Everyone's").get_by_text("Show more").click()
    ada.page.locator(f"[href$='{oldest}']").click()
    faces = ada.page.locator(".small-cards.open .card")
    expect(ada.button("Show their cards")).to_be_visible()
    expect(faces).to_have_count(0)
    ada.button("Show their cards").click()
    expect(faces).to_have_count(8)
    hands = [view["hand"] for view in ada.get(f"/v1/games/{oldest}/hands")["views"]]
    assert [face.get_attribute("data-card") for face in faces.all()] == [*hands[0], *hands[1]]
    ada.button("Hide their cards").click()
    expect(faces).to_have_count(0)
