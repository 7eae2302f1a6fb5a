"""The ladder screens."""

import csv
import io

from playwright.sync_api import expect

from tests.browser.users import PHONE, unique_name


def start(host, name, games):
    host.page.get_by_role("link", name="Start a ladder").click()
    host.page.get_by_label("Name", exact=True).fill(name)
    host.page.get_by_label("search").uncheck()
    host.page.get_by_label("Games to play").fill(str(games))


def test_a_ladder_shows_the_servers_standings_with_its_chart_csv_and_replays(new_user):
    host = new_user("#/ladders", name=unique_name("host"), viewport=PHONE)
    start(host, "<i>Henhouse</i>", 4)
    host.page.get_by_label("House bots play only").uncheck()
    host.button("Start the ladder").click()

    expect(host.page.locator(".progress")).to_contain_text("Finished: 4 of 4 games")
    expect(host.page.locator("h1")).to_have_text("<i>Henhouse</i>")
    ladder = host.get(f"/v1/ladders/{host.page.url.rsplit('/', 1)[1]}")
    names = [row["name"] for row in ladder["standings"]]
    expect(host.page.locator(".standings tbody th")).to_have_text(names)
    ratings = [float(text) for text in host.page.locator(".rating b").all_inner_texts()]
    assert all(
        abs(a - b["rating"]) < 0.051 for a, b in zip(ratings, ladder["standings"], strict=True)
    )
    best, worst = (bar.bounding_box() for bar in host.page.locator(".error-bar").all())
    assert best["x"] >= worst["x"]
    assert best["width"] > 20
    expect(host.page.locator(".plot .series")).to_have_count(2)
    score = next(met["score"] for met in ladder["head_to_head"] if met["name"] == names[0])
    expect(host.page.locator(".head-to-head b").first).to_contain_text(f"{score:.0%}")
    assert host.overflow() == 0

    with host.page.expect_download() as download:
        host.page.get_by_role("link", name="CSV").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [row["name"] for row in rows] == names

    replays = host.page.get_by_role("region", name="Replays").get_by_role("link")
    expect(replays).to_have_count(4)
    replays.first.click()
    expect(host.page.locator(".badge summary")).to_contain_text("Verified")


def test_a_ladders_creator_sees_its_live_games_removes_an_entrant_and_stops_it(new_user):
    host = new_user("#/ladders", name=unique_name("host"))
    start(host, "Waiting room", 2)
    host.button("Start the ladder").click()
    expect(host.page.locator(".progress")).to_contain_text("waiting for a player's bot")
    ladder_id = host.page.url.rsplit("/", 1)[1]
    assert host.page.get_by_label("Command").input_value().endswith(f"--ladder {ladder_id}")

    bot = host.post("/v1/players", name=unique_name("sleeper"), bot=True)
    as_bot = {"Authorization": f"Bearer {bot['token']}"}
    host.api.post(f"/v1/ladders/{ladder_id}/entries", headers=as_bot).raise_for_status()
    expect(host.page.get_by_label("Live now")).to_contain_text(bot["name"])

    for label, confirmation in ((f"Remove {bot['name']}", "Remove"), ("Stop", "Stop it")):
        host.button(label).click()
        host.button(confirmation).click()
    expect(host.page.locator(".progress")).to_contain_text("Stopped")
    expect(host.page.locator(".standings tr", has_text=bot["name"])).to_contain_text("removed")
