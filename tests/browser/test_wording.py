"""What the pages say is so, and is said in a player's words."""

import pytest
from playwright.sync_api import expect

from tests.audit.forging import golden
from tests.browser.users import unique_name
from tests.support.api import ok, register
from tests.support.processes import eventually

RECORD_BANNERS = """
window.banners = [];
new MutationObserver(() => banners.push(document.querySelector(".banner")?.textContent ?? ""))
    .observe(document, { subtree: true, childList: true, characterData: true });
"""


@pytest.mark.parametrize(
    ("then", "words"),
    [
        ("2026-12-25T22:00", "2 days ago"),
        ("2026-12-26T01:00", "yesterday"),
        ("2026-12-26T22:00", "10 hours ago"),
    ],
)
def test_days_are_counted_on_the_calendar(run_js, then, words):
    ago = "({ timeAgo }, then) => timeAgo(then, Date.parse('2026-12-27T08:00'))"
    assert run_js("common/text", ago, then) == words


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ({"field": "games", "detail": "games: must be from 1 to 9"}, "must be from 1 to 9"),
        ({"detail": "the limit is 3 games (GET /v1/me lists them)"}, "the limit is 3 games"),
        ({"detail": "too many; try again in 7000 s"}, "too many; try again in 2 hours"),
    ],
)
def test_the_apis_errors_lose_their_routes_and_field_names(run_js, problem, words):
    assert (
        run_js("api/wording", "({ plainMessage }, problem) => plainMessage(problem)", problem)
        == words
    )


def test_news_names_its_round_and_is_gone_at_the_end(run_js):
    news = """({ GameHistory, sceneOf, snapshotFor }, events) => {
        const history = new GameHistory();
        events.forEach((event) => history.add(event));
        const table = { ...history.tables.at(-1), news: { text: "An egg.", turn: 11 } };
        const running = { ...table, result: null };
        return [running, table].map((t) => sceneOf(snapshotFor(t, null), t).news);
    }"""
    events = golden("cluk-cluk-race")["events"]
    assert run_js("table/history table/snapshot", news, events) == ["In round 11: An egg.", False]


def test_a_player_is_warned_after_two_timeouts_and_told_after_three(new_user):
    ada = new_user("#/new", name=unique_name("ada"), script=RECORD_BANNERS)
    expect(ada.button("Lay the table")).to_be_visible()
    ada.open(f"#/game/{ada.create_table('piou-piou', [{'bot': 'random'}], move_seconds=2)}")

    banner = ada.page.locator(".banner")
    expect(banner).to_contain_text("You are outYou ran out of time three times in a row.")
    warned = ["One more and you are out" in text for text in ada.page.evaluate("banners") if text]
    assert any(warned)
    assert (warned[0], warned[-1]) == (False, False)


def test_a_voided_game_does_not_read_as_a_win(new_user):
    guest = new_user("#/new")
    host, ada, bob = (register(guest.api) for _ in range(3))
    terms = {"name": "Cup", "game": "piou-piou", "players": 2, "games": 1, "bots": []}
    ladder = f"/v1/ladders/{ok(host.post('/v1/ladders', terms), 201)['id']}"
    for player in (ada, bob):
        player.post(f"{ladder}/entries").raise_for_status()
    game_id = eventually(lambda: ada.see("/v1/me")["games"])[0]["id"]
    ok(ada.send(f"/v1/games/{game_id}", {"type": "resign"}))
    dispute = ok(ada.post(f"/v1/games/{game_id}/disputes", {"reason": "Unfair."}), 201)
    ruling = {"dispute": dispute["id"], "status": "upheld", "ruling": "It was."}
    host.post(f"{ladder}/rulings", ruling).raise_for_status()

    voided = "Does not count: a dispute was upheld"
    guest.open("#/replays")
    expect(guest.page.locator(f"li:has([href*='{game_id}'])")).to_contain_text(voided)
    for fragment in (f"#/game/{game_id}", f"#/replay/{game_id}?at=999"):
        guest.open(fragment)
        expect(guest.page.locator(".banner strong")).to_have_text(voided)
