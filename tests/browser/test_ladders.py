"""The ladder screens."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.browser.users import PHONE, unique_name
from tests.support.processes import eventually


def start(host, name, games):
    host.page.get_by_role("link", name="Start a ladder").click()
    host.page.get_by_label("Name", exact=True).fill(name)
    host.page.get_by_label("search").uncheck()
    host.page.get_by_label("Games to play").fill(str(games))


def download(user, label):
    with user.page.expect_download() as downloaded:
        user.page.get_by_role("link", name=label).click()
    return list(csv.DictReader(io.StringIO(downloaded.value.path().read_text("utf-8-sig"))))


def shown_ladder(user):
    expect(user.page.locator(".progress")).to_be_visible()
    return user.get(f"/v1/ladders/{user.page.url.rsplit('/', 1)[1]}")


def terms_shown(user, names):
    return {name: value for name, value in shown_ladder(user).items() if name in names}


def open_ladder(user, **terms):
    ladder = user.post("/v1/ladders", name="Henhouse", game="piou-piou", players=2, **terms)
    user.open(f"#/ladder/{ladder['id']}")
    return f"/v1/ladders/{ladder['id']}"


def enter(user, ladder, name, **entry):
    """Register a bot and enter it. Return a function that posts as that bot."""
    token = user.post("/v1/players", name=name, bot=True)["token"]

    def post(path, **body):
        answer = user.api.post(path, json=body, headers={"Authorization": f"Bearer {token}"})
        return answer.raise_for_status().json()

    post(f"{ladder}/entries", **entry)
    return post


def test_a_ladder_shows_the_servers_standings_with_its_chart_csv_and_replays(new_user):
    host = new_user("#/ladders", name=unique_name("host"), viewport=PHONE)
    start(host, "<i>Henhouse</i>", 4)
    host.button("Start the ladder").click()

    expect(host.page.locator(".progress")).to_contain_text("Finished: 4 of 4 games")
    expect(host.page.locator("h1")).to_have_text("<i>Henhouse</i>")
    ladder = shown_ladder(host)
    names = [row["name"] for row in ladder["standings"]]
    expect(host.page.locator(".standings tbody th bdi")).to_have_text(names)
    figures = [
        "{:+} ({:+} to {:+})".format(row["elo"], *row["elo_interval"]).replace("+0", "0")
        for row in ladder["standings"]
    ]
    expect(host.page.locator(".elo")).to_have_text(figures, use_inner_text=True)
    expect(host.page.locator(".ladder-verdict")).to_have_text(ladder["verdict"]["sentence"])
    best, worst = (bar.bounding_box() for bar in host.page.locator(".error-bar").all())
    assert best["x"] >= worst["x"]
    assert best["width"] > 20
    expect(host.page.locator(".plot .series")).to_have_count(2)
    score = next(met["score"] for met in ladder["head_to_head"] if met["name"] == names[0])
    # It has no mark, because four games are too few for a verdict.
    expect(host.page.locator(".head-to-head b").first).to_have_text(f"{score:.0%}")
    assert host.overflow() == 0

    assert [(row["name"], int(row["elo"])) for row in download(host, "Standings CSV")] == [
        (row["name"], row["elo"]) for row in ladder["standings"]
    ]
    assert len(download(host, "Games CSV")) == 8

    replays = host.page.get_by_role("region", name="Replays").locator("[href^='#/replay/']")
    expect(replays).to_have_count(4)
    replays.first.click()
    expect(host.page.locator(".badge summary")).to_contain_text("Verified")


def test_a_ladders_creator_sees_its_live_games_removes_an_entrant_and_stops_it(new_user):
    host = new_user("#/ladders", name=unique_name("host"))
    start(host, "Waiting room", 2)
    host.page.get_by_label("House bots play only").check()
    host.button("Start the ladder").click()
    expect(host.page.locator(".progress")).to_contain_text("waiting for a player's bot")
    ladder_id = host.page.url.rsplit("/", 1)[1]
    command = host.page.get_by_label("Command").input_value()
    assert command == f"roost bot my_bot:play --name NAME --url {host.url} --ladder {ladder_id}"

    bot = unique_name("sleeper")
    enter(host, f"/v1/ladders/{ladder_id}", bot)
    expect(host.page.get_by_label("Live now")).to_contain_text(bot)

    for label, confirmation in ((f"Remove {bot}", "Remove"), ("Stop", "Stop it")):
        host.button(label).click()
        host.button(confirmation).click()
    expect(host.page.locator(".progress")).to_contain_text("Stopped")
    expect(host.page.locator(".standings tr", has_text=bot)).to_contain_text("removed")


def test_the_form_makes_a_private_round_robin_which_its_host_edits_and_pauses(new_user):
    host = new_user("#/ladders", name=unique_name("host"), timezone_id="Asia/Tokyo", viewport=PHONE)
    host.expected_errors.append("422")
    page, name, students = host.page, unique_name("Final"), [unique_name("s") for _ in range(3)]
    start(host, name, 12)
    for choice in ("Cluk Cluk", "6", "Piou Piou"):
        page.get_by_role("radio", name=choice, exact=True).check(force=True)
    expect(page.get_by_role("radio", name="5", exact=True)).to_be_checked()
    for choice in ("2", "Round robin"):
        page.get_by_role("radio", name=choice, exact=True).check(force=True)
    page.get_by_label("Only for these players").fill("\n".join(students[:2]))
    host.button("Start the ladder").click()
    expect(page.get_by_label("Only for these players")).to_have_attribute("aria-invalid", "true")

    page.get_by_label(re.compile("^Entry code")).fill("open sesame")
    page.get_by_label("Private").check()
    page.get_by_text("Start, end and pace").click()
    page.get_by_label(re.compile("^Starts")).fill("2099-03-01T09:00")
    page.get_by_label("Games an hour").fill("30")
    page.get_by_label("Seconds until an absent").fill("120")
    assert host.overflow() == 0
    host.button("Start the ladder").click()
    expected = {
        "schedule": "round_robin",
        "allowed": students[:2],
        "private": True,
        "needs_code": True,
        "starts_at": "2099-03-01T00:00:00.000Z",
        "games_per_hour": 30,
        "grace_seconds": 120,
    }
    assert terms_shown(host, expected) == expected
    expect(page.locator(".progress")).to_contain_text(f"Not here yet: {students[0]} and")
    assert "--entry-code" in page.get_by_label("Command").input_value()

    host.button("Edit").click()
    page.get_by_label("Only for these players").fill("\n".join(students))
    host.button("Save").click()
    expect(page.locator(".progress")).to_contain_text(students[2])
    host.button("Pause").click()
    expect(host.button("Resume")).to_be_visible()
    expected |= {"allowed": students, "paused": True}
    assert terms_shown(host, expected) == expected

    host.open("#/ladders")
    expect(page.get_by_role("region", name="Your ladders")).to_contain_text(name)
    expect(page.get_by_role("region", name="Ladders", exact=True)).not_to_contain_text(name)


def test_a_stopped_ladders_page_waits_for_its_last_game_and_the_host_rules_on_it(new_user):
    host = new_user(name=unique_name("host"), viewport=PHONE)
    # The list of live games is always empty, as it is when a game has ended but is not yet counted.
    host.page.route("**/v1/games?*status=running*", lambda route: route.fulfill(json={"games": []}))
    ladder = open_ladder(host, unlimited=True, concurrency=1, bots=["heuristic"])
    name = unique_name("a-bot-with-a-very-long-name")
    as_bot = enter(host, ladder, name, version="v2")
    eventually(lambda: host.get(ladder)["playing"])
    game = f"/v1/games/{host.get(ladder)['playing'][0]}"
    host.button("Stop").click()
    host.button("Stop it").click()
    expect(host.page.locator(".progress")).to_have_text("Stopped: 0 games. Finishing 1 game.")
    as_bot(f"{game}/commands", type="resign")
    expect(host.page.locator(".progress")).to_have_text("Stopped: 1 game.")
    expect(host.page.locator(".standings tr", has_text=f"{name}@v2")).to_contain_text("1 forfeit")
    is_whole = "cells => cells.every((cell) => cell.scrollWidth <= cell.clientWidth)"
    assert host.page.locator(".head-to-head th").evaluate_all(is_whole)
    assert host.overflow() == 0

    as_bot(f"{game}/disputes", reason="My <b>line</b> was down.")
    host.button("Check again").click()
    host.page.locator(".dispute summary").click()
    host.button("Uphold").click()
    host.page.get_by_label("Your reasons").fill("So it was.")
    host.button("Publish the ruling").click()
    expect(host.page.get_by_label("Not counted")).to_contain_text("a dispute was upheld")
    visitor = new_user(f"#/ladder/{ladder.rsplit('/', 1)[1]}")
    expect(visitor.page.get_by_label("Rulings")).to_contain_text("So it was.")
    expect(visitor.page.get_by_label("Disputes")).to_have_count(0)


def test_rounding_never_shows_always_or_never_or_a_negative_zero(run_js):
    figures = (
        "(m) => [[599 / 600, 1 / 600, 1, 0, 0.5].map(m.percent), [-0.04, -0.06].map(m.oneDecimal)]"
    )
    assert run_js("ladder/format", figures) == [[99, 1, 100, 0, 50], ["0.0", "-0.1"]]
