"""A server or a replay that is newer than the web app."""

import json

import pytest
from playwright.sync_api import expect

from domain.games.registry import VERSIONS
from domain.log.events import FORMAT_VERSION, TableOptions
from domain.log.schema import fields_of
from tests.audit.forging import golden, rechained, signed
from tests.browser.users import unique_name

CHESS = {"name": "chess", "title": "Chess", "min_seats": 3, "max_seats": 4, "bots": ["novice"]}
CHESS["all_bots"] = CHESS["bots"]
REFUSAL = """({ GAMES, requireKnownReplay }, data) => {
    try {
        requireKnownReplay({ version: 1, events: [{ type: "created", data }] });
        return null;
    } catch (error) {
        return GAMES.has(data.game) ? error.message : null;
    }
}"""


def rewrite_answers(user, pattern, rewrite):
    """Pass the text of the server's answers through `rewrite` before the page gets them."""

    def answer(route):
        response = route.fetch()
        route.fulfill(response=response, body=rewrite(response.text()))

    user.page.route(pattern, answer)


def rewrite_games(user, rewrite):
    """Change the list of games that the server offers, and reload the app."""
    rewrite_answers(
        user, "**/v1/rules", lambda text: json.dumps({"games": rewrite(json.loads(text)["games"])})
    )
    user.page.reload()


@pytest.mark.parametrize(("name", "version"), VERSIONS)
def test_the_app_knows_every_rules_version_and_option_of_the_games_that_it_draws(
    run_js, name, version
):
    options = {**fields_of(TableOptions), **fields_of(VERSIONS[name, version].shapes.options)}
    data = {
        "game": name,
        "format": FORMAT_VERSION,
        "rules": version,
        "options": dict.fromkeys(options),
    }

    assert run_js("games/registry games/versions", REFUSAL, data) is None


def test_a_game_that_the_app_cannot_draw_breaks_no_page(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    waiting, finished = (ada.create_table("piou-piou", [seat]) for seat in ({}, {"bot": "random"}))
    ada.post(f"/v1/games/{finished}/commands", type="resign")
    ladder = ada.post("/v1/ladders", name="Chess club", game="piou-piou", players=2, games=2)["id"]
    for path in ("me", "games?*", "games/*", "games/*/replay", "ladders?*", "ladders/*"):
        rewrite_answers(ada, f"**/v1/{path}", lambda text: text.replace("piou-piou", "chess"))
    rewrite_games(ada, lambda games: [CHESS, *games])

    expect(ada.page.get_by_role("group", name="Game")).to_have_text("GamePiou PiouCluk Cluk")
    too_new = 'The game "chess" is too new for this web app.'
    for fragment, text in {
        "#/": "Waiting for players · chess",
        "#/replays": "everyone else has left · chess",
        "#/ladders": "Chess club",
        f"#/game/{waiting}": too_new,
        f"#/ladder/{ladder}": "chess for 2",
        f"#/replay/{finished}": too_new,
        "#/new-ladder": "Chess",
    }.items():
        ada.open(fragment)
        expect(ada.page.locator("main")).to_contain_text(text)
    expect(ada.page.get_by_role("group", name="Seats a game")).to_have_text("Seats a game34")
    expect(ada.page.get_by_label("novice")).to_be_checked()


def test_each_game_is_played_with_its_own_bots(new_user):
    ada = new_user("#/new", name=unique_name("ada"))
    only_random = {"bots": ["random"], "all_bots": ["random"]}
    rewrite_games(ada, lambda games: [games[0], games[1] | only_random])
    seat = ada.page.get_by_label("Seat 2")
    seat.select_option(label="Cunning bot")
    ada.page.get_by_label("Cluk Cluk").check()

    expect(seat.locator("option")).to_have_text(["Open seat", "A player I name", "Silly bot"])
    expect(seat).to_have_value("Silly bot")
    ada.open("#/")
    ada.button("Play Cluk Cluk").click()
    expect(ada.page.locator(".seat h3 bdi").last).to_have_text("Silly bot #3")


@pytest.mark.parametrize(
    ("created", "cause"),
    [
        ({"game": "chess"}, 'The game "chess"'),
        ({"format": 2}, "Log format 2"),
        ({"rules": 99}, "Version 99 of the rules of Piou Piou"),
        ({"options": {"short_deck": True}}, 'The option "short_deck"'),
    ],
)
def test_a_newer_replay_is_called_too_new(new_user, created, cause):
    replay = golden("piou-piou-forfeit")
    replay["events"][0]["data"] |= created
    guest = new_user("#/new")

    guest.open_file(json.dumps(signed(replay, events=rechained(replay["events"]))).encode())

    expect(guest.page.locator(".toast")).to_have_text(f"{cause} is too new for this web app")
