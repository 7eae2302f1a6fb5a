"""Disputing any moment of a game, during it or after."""

import re

from playwright.sync_api import expect

from tests.audit.forging import first
from tests.browser.moves import play_by_api
from tests.browser.users import PHONE, unique_name
from tests.support.api import register
from tests.support.processes import eventually, roost


def test_a_draw_is_disputed_in_a_running_game_and_the_dispute_leads_back_to_it(new_user):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    ada.expected_errors += ["net::ERR_", "422"]
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], first_seat=0)
    drew = first(ada.get(f"/v1/games/{game_id}/events")["events"], "drew")["seq"]
    ada.open(f"#/game/{game_id}")
    expect(ada.page.get_by_role("log")).to_contain_text("goes first")

    ada.unfold_disputes()
    ada.button("Dispute this moment").click()
    ada.page.get_by_label("What happened").select_option(label=f"{drew}. {ada.name} draws 4 cards.")
    reason = ada.page.get_by_label("What went wrong?")
    reason.fill(" ")
    ada.button("File the dispute").click()
    expect(reason).to_have_accessible_description("Say what you dispute.")

    reason.fill("I never get a nest.")
    ada.page.route("**/disputes", lambda route: route.abort())
    ada.button("File the dispute").click()
    expect(ada.page.locator("dialog form")).to_have_attribute("aria-busy", "true")
    expect(ada.page.locator("dialog .notice")).to_contain_text("out of reach")
    ada.page.unroute_all()
    expect(ada.page.locator(".toast")).to_have_text("Your dispute is filed")
    [dispute] = ada.get(f"/v1/games/{game_id}/disputes")["disputes"]
    assert (dispute["seq"], dispute["reason"]) == (drew, "I never get a nest.")

    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    ada.page.get_by_role("link", name="Watch the replay").click()
    expect(ada.page.locator(".playback")).to_be_visible()
    ada.page.locator(".dispute summary").click()
    ada.page.get_by_role("link", name="Show this moment").click()
    ada.wait_for_seq(drew)
    expect(ada.page.locator(".board")).to_be_in_viewport(ratio=0.99)


def test_a_dispute_says_to_the_millisecond_how_late_an_event_was(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], first_seat=0)
    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    dispute = ada.post(f"/v1/games/{game_id}/disputes", reason="I was in time.")
    times = {"began": "00:05.120", "deadline": "01:05.120", "arrived": "01:05.134"}
    dispute["story"] |= {name: f"2026-12-25T12:{time}Z" for name, time in times.items()}
    ada.page.route("**/disputes", lambda route: route.fulfill(json={"disputes": [dispute]}))
    ada.open(f"#/replay/{game_id}")

    expect(ada.page.locator(".dispute")).to_contain_text(
        re.compile(r":05\.134, 0\.014 s after the deadline\. The clock had run since .*:05\.120")
    )


def test_a_running_games_first_event_is_disputed_and_its_ruling_comes_by_itself(new_user, site):
    ada = new_user("#/new", name=unique_name("ada"))
    game_id = ada.create_table("cluk-cluk", [{"bot": "random"}] * 3, move_seconds=None)
    play_by_api(ada, game_id, lambda snapshot: snapshot["seq"] > 80)
    ada.page.clock.install()
    ada.open(f"#/game/{game_id}")
    expect(ada.page.get_by_role("log")).to_contain_text("Round 1")
    ada.unfold_disputes()
    ada.button("Dispute this moment").click()
    ada.page.get_by_label("What happened").select_option(label=f"2. {ada.name} takes a seat.")
    ada.page.get_by_label("What went wrong?").fill("Not that seat.")
    ada.button("File the dispute").click()
    dispute = ada.page.locator(".dispute")
    expect(dispute).to_contain_text("awaits a ruling")

    ruling = f"{game_id}-1", "--reject", "It was."
    assert roost("disputes", "--data-dir", site.data_dir, *ruling).returncode == 0
    ada.page.clock.fast_forward(10_000)
    expect(dispute.get_by_text("It was.")).to_be_visible()
    days = re.findall(r"(?:Ruling of|logged on) ([^,]+),", dispute.inner_text())
    assert days[0] == days[1]


def test_a_new_ruling_opens_in_view_and_is_new_until_its_own_filer_has_seen_it(new_user, site):
    ada = new_user("#/new", name=unique_name("ada"), viewport=PHONE)
    bob, game_id = register(ada.api), ada.create_table("piou-piou", [{}])
    bob.join(f"/v1/games/{game_id}")
    ada.post(f"/v1/games/{game_id}/commands", type="resign")
    dispute = ada.post(f"/v1/games/{game_id}/disputes", reason="the fox")["id"]
    assert (
        roost("disputes", "--data-dir", site.data_dir, dispute, "--reject", "No.").returncode == 0
    )

    def play_as(name, token):
        switch = "({ switchPlayer }, player) => switchPlayer(player) ?? null"
        ada.run("storage/players", switch, {"name": name, "token": token})

    play_as(bob.name, bob.token)
    ada.open(f"#/replay/{game_id}")
    ada.page.locator(".dispute summary").click()
    play_as(ada.name, ada.token)
    ada.open("#/replays")
    ada.page.get_by_role("region", name="New rulings").locator("[href^='#/replay/']").click()
    expect(ada.page.locator(".badge summary")).to_contain_text("Verified")
    expect(ada.page.get_by_text("Ruling of")).to_be_in_viewport()


def test_a_voided_game_says_so_from_its_start_and_a_profile_says_what_it_counts(new_user, site):
    ada = new_user("#/new", name=unique_name("ada"))
    terms = {"game": "piou-piou", "players": 2, "bots": ["random"], "games": 1}
    ladder = ada.post("/v1/ladders", name="Cup", wait_for_player=True, **terms)["id"]
    ada.post(f"/v1/ladders/{ladder}/entries")
    game = f"/v1/games/{eventually(lambda: ada.get('/v1/me')['games'])[0]['id']}"
    ada.post(f"{game}/commands", type="resign")
    ruling = ada.post(f"{game}/disputes", reason="the fox")["id"], "--uphold", "It was."
    assert roost("disputes", "--data-dir", site.data_dir, *ruling).returncode == 0

    ada.open(f"#/player?name={ada.name}")
    record, games = (ada.page.get_by_role("region", name=it) for it in ("Record", "Games"))
    expect(record).to_contain_text("Played 1 · won 0 · lost 1")
    expect(record).to_contain_text("even if a ladder has voided it")
    expect(games).to_contain_text("Silly bot wins as everyone else has left · Does not count")
    games.locator("[href^='#/replay/']").click()
    expect(ada.page.locator(".banner")).not_to_have_class(re.compile("over"))
    expect(ada.page.get_by_text("Does not count")).to_be_in_viewport()
    ada.api.delete(f"/v1/ladders/{ladder}")
