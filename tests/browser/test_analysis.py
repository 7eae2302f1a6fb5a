"""The analysis in the replay viewer and on a ladder's channel, and the links to it."""

import json

from playwright.sync_api import expect

from roost.client import Client
from tests.audit.forging import golden_bytes
from tests.browser.moves import play_by_api
from tests.browser.users import PHONE, unique_name
from tests.support.processes import eventually

GRAPH = "Each seat's chance of winning, event by event"


def finished_game(new_user, **options):
    ada = new_user("#/new", name=unique_name("ada"), **options)
    game_id = ada.create_table("piou-piou", [{"bot": "random"}], max_turns=10, first_seat=0)
    play_by_api(ada, game_id)
    return ada, game_id


def analysis_of(user, game_id):
    with Client(user.url) as spectator:
        return spectator.analysis(game_id)


def panel(user):
    return user.page.get_by_role("region", name="Luck or skill?")


def graph(user):
    return user.page.get_by_role("slider", name=GRAPH)


def percents(analysis, seq):
    [shares] = [row["seats"] for row in analysis["chances"] if row["seq"] == seq]
    return [f"{int(100 * share + 0.5)}%" for share in shares]


def test_the_end_of_a_game_leads_to_a_graph_that_seeks_by_click_and_by_key(new_user):
    ada, game_id = finished_game(new_user, viewport=PHONE)
    analysis = analysis_of(ada, game_id)
    last = analysis["chances"][-1]["seq"]
    ada.open(f"#/game/{game_id}")
    ada.page.get_by_role("link", name="Luck or skill?").click()
    expect(graph(ada)).to_be_in_viewport(ratio=0.99)
    expect(panel(ada)).to_be_focused()
    expect(panel(ada).locator(".tag")).to_have_text("An estimate")

    ada.page.keyboard.press("Tab")
    for key, seq in [("Home", 1), ("End", last), ("ArrowDown", last - 1)]:
        ada.page.keyboard.press(key)
        ada.wait_for_seq(seq)
    own, other = percents(analysis, last - 1)
    spoken = f"{last - 1} of {last}: {ada.name} {own}, Silly bot {other}"
    expect(graph(ada)).to_have_attribute("aria-valuetext", spoken)

    graph(ada).click()
    expect(graph(ada)).not_to_have_attribute("aria-valuenow", str(last - 1))
    seq = int(ada.seek_bar().input_value())
    assert abs(seq - last / 2) <= 3
    expect(panel(ada).locator("figcaption b")).to_have_text(percents(analysis, seq))


def test_mistakes_and_lucky_draws_are_marked_and_told_with_the_players_names(new_user):
    ada, game_id = finished_game(new_user, viewport=PHONE)
    analysis, events = analysis_of(ada, game_id), ada.get(f"/v1/games/{game_id}/events")["events"]
    for each in (*analysis["decisions"], *analysis["draws"]):
        each.update(mistake=False, notable=False)
    mistake, draw = analysis["decisions"][0], analysis["draws"][-1]
    mistake.update(mistake=True, cost=0.123, best={"type": "hatch"})
    draw.update(notable=True, luck=[-0.2, -0.2])
    analysis["seats"][0].update(luck=-0.31, cost=0.04, rest=-0.4, fortune="unlucky")
    analysis["summary_seat"] = 0
    ada.page.route("**/analysis", lambda route: route.fulfill(json=analysis))
    ada.open(f"#/replay/{game_id}?at=1")

    expect(panel(ada).locator(".summary")).to_have_text(
        f"{ada.name} was unlucky: the cards cost them 31 points of winning chance, "
        "and their choices 4. The others' moves and hidden cards cost them 40."
    )
    note, listed = panel(ada).get_by_role("status"), panel(ada).get_by_role("button")
    expect(listed).to_have_count(2)
    expect(note).to_be_empty()
    listed.first.click()
    ada.wait_for_seq(mistake["seq"])
    expect(note).to_contain_text(f"Turn 1 of 10: a mistake by {ada.name} costs 12 points")
    expect(note).to_contain_text(f'Better: {ada.name} clucks "Cluck cluck!" and hatches a chick.')

    expect(graph(ada).locator("[data-shape=square]").first).to_be_attached()
    dot = graph(ada).locator("[data-shape=dot]").first.bounding_box()
    beside_it = dot["x"] + dot["width"] / 2 - 7 - graph(ada).bounding_box()["x"]
    graph(ada).click(position={"x": beside_it, "y": 60})
    ada.wait_for_seq(draw["seq"])
    drawer = (ada.name, "Silly bot")[events[draw["seq"] - 1]["data"]["seat"]]
    expect(note).to_contain_text(f"an unlucky draw takes 20 points from {drawer}")


def test_the_viewer_asks_again_until_it_is_ready_and_says_when_there_can_be_none(new_user):
    ada, game_id = finished_game(new_user)
    ada.expected_errors.append("422")

    def refuse_once(status, code, detail):
        answer = {"status": status, "json": {"code": code, "detail": detail}}
        headers = {"Retry-After": "1"} if status == 503 else {}
        ada.page.route("**/analysis", lambda it: it.fulfill(headers=headers, **answer), times=1)

    refuse_once(503, "unavailable", "the analysis is not ready yet")
    ada.open(f"#/replay/{game_id}")
    expect(graph(ada)).to_be_visible()

    refuse_once(422, "invalid", "this game is too long")
    ada.page.reload()
    expect(panel(ada)).to_contain_text("This game is too long.")
    expect(ada.button("Try again")).to_have_count(0)
    expect(ada.page.locator(".badge summary")).to_contain_text("Verified")


def test_a_dispute_leads_to_it_from_the_table_and_within_the_replay(new_user):
    ada, game_id = finished_game(new_user, viewport=PHONE)
    ada.post(f"/v1/games/{game_id}/disputes", reason="I never get a nest.", seq=12)
    ada.open(f"#/game/{game_id}")
    for _ in ("table", "replay"):
        ada.page.locator(".dispute summary").click()
        ada.page.locator(".dispute").get_by_role("link", name="Luck or skill?").click()
        expect(graph(ada)).to_be_in_viewport(ratio=0.99)
        expect(graph(ada)).to_have_attribute("aria-valuenow", "12")
        ada.button("To the end").click()


def test_a_file_has_an_analysis_only_if_this_server_has_that_very_game(new_user):
    ada, game_id = finished_game(new_user)
    replay = ada.get(f"/v1/games/{game_id}/replay")
    asked = []
    ada.page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    changed = json.loads(json.dumps(replay))
    changed["events"][-1]["data"]["winners"] = []

    for content in (golden_bytes("piou-piou"), json.dumps(changed).encode()):
        with ada.page.expect_request_finished(lambda request: request.url.endswith("/replay")):
            ada.open_file(content)
        expect(ada.page.locator("[data-check=rules]")).to_be_attached()
        expect(ada.page.locator(".analysis, main .notice")).to_have_count(0)
    assert "analysis" not in asked

    ada.open_file(json.dumps(replay, sort_keys=True).encode())
    expect(graph(ada)).to_be_visible()


def test_a_channel_shows_the_chances_as_far_as_its_game_has_come(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    terms = {"game": "piou-piou", "players": 2, "bots": ["random", "heuristic"], "games": 1}
    ladder = ada.post("/v1/ladders", name="Hens", wait_for_player=False, **terms)["id"]
    [game] = eventually(lambda: ada.get(f"/v1/games?ladder={ladder}&status=finished")["games"])
    analysis = analysis_of(ada, game["id"])
    ada.open(f"#/channel/{ladder}")
    chart = ada.page.get_by_role("region", name="Chances of winning")

    for _ in range(2):
        ada.button("Pause").click()
        expect(ada.button("Play")).to_be_visible()
        seq = int(ada.page.locator(".banner").get_attribute("data-seq"))
        expect(chart.locator("figcaption b")).to_have_text(percents(analysis, seq))
        line = chart.locator(".plot .series").first.get_attribute("d")
        assert line.count("L") == seq - analysis["chances"][0]["seq"]
        ada.button("Play").click()
        expect(ada.page.locator(".banner")).not_to_have_attribute("data-seq", str(seq))
