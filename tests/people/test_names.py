"""Names that people type are accepted, and look-alikes are not."""

import pytest

from domain.names import player_id
from service.players.reserved_names import WEB_APP_NAMES
from service.players.tokens import new_token, token_hash
from service.storage.redis import keys
from tests.ladders.hosting import host
from tests.support.api import Caller, refused

PERSIAN = "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
CYRILLIC_A = "\N{CYRILLIC SMALL LETTER A}"


def sign_up(world, name):
    return world.spectator.post("/v1/players", {"name": name})


@pytest.mark.parametrize(
    ("taken", "twin"),
    [
        ("paprika", f"p{CYRILLIC_A}prika"),
        (f"p{CYRILLIC_A}prika", "Paprika"),
        ("paprika", "P\N{CYRILLIC CAPITAL LETTER A}PRIKA"),
        ("tom", "\N{CYRILLIC CAPITAL LETTER TE}om"),
        ("ivan", "\N{GREEK CAPITAL LETTER IOTA}VAN"),
        ("cop", "\u0441\u043e\u0440"),  # all Cyrillic
        ("\u0639\u0644\u064a", "\u0639\u0644\u06cc"),  # Arabic and Persian yeh
        ("ada", "h\N{CYRILLIC SMALL LETTER IE}uristic"),
        ("ada", "[Banned 1]"),
        ("paprika", "pap\u200crika"),
        ("paprika", "\u200epap\u00adrika\u200b"),
        ("a b", "a\u00a0b"),
        (PERSIAN, PERSIAN.replace("\u200c", "")),
        (PERSIAN, PERSIAN + "\u200d"),
        (SCOTLAND, SCOTLAND.replace("\U000e0074", "\U000e0075")),
    ],
)
def test_a_name_that_looks_like_a_taken_one_is_refused(real_world, taken, twin):
    real_world.player(taken)
    assert refused(sign_up(real_world, twin), 409, "name_taken")["field"] == "name"


def test_the_web_apps_names_for_bots_and_empty_seats_are_refused(real_world):
    for name in WEB_APP_NAMES:
        twin = name.replace("t", "T").replace("T", "\N{CYRILLIC CAPITAL LETTER TE}")
        spaced = f" {name.upper().replace(' ', '  ')}  #12"
        for spelling in (name, f"{name} #1", f"{name} \uff03\uff12", spaced, twin, f"{twin} #0"):
            assert "web app" in refused(sign_up(real_world, spelling), 409, "name_taken")["detail"]
    for name in ("Clever", "Clever bots", "Clever bot fan", "ada #1", "#1"):
        real_world.player(name)


def test_a_player_who_has_such_a_name_keeps_it(real_world):
    token = new_token(some_id := player_id("Clever bot"))
    real_world.service.store.players.add(some_id, "Clever bot", False, token_hash(token), b"")
    player = Caller(real_world.http, token)
    game = player.create(seats=[{"player": "clever bot"}, {}])
    assert player.join(game)["seats"][0]["name"] == "Clever bot"


def test_different_names_do_not_clash(world):
    ascii_twins = ["modem", "rnodem", "bill", "bi11", "BiII", "b0b", "bob", "randorn"]
    for name in (*ascii_twins, "zoe", "zoë", "zoé", "\u0430\u043d\u043d\u0430", "anna", "李", "林"):
        world.player(name)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (PERSIAN, PERSIAN),
        ("👩\u200d💻", "👩\u200d💻"),
        ("🏳\ufe0f\u200d🌈", "🏳\ufe0f\u200d🌈"),
        ("\u0d05\u0d35\u0d28\u0d4d\u200d", "\u0d05\u0d35\u0d28\u0d4d\u200d"),  # Malayalam
        (SCOTLAND, SCOTLAND),
        ("\U0001fabf", "\U0001fabf"),  # a goose, from Unicode 15
        ("Spring\u00a0Cup", "Spring Cup"),
        ("山田\u3000太郎", "山田 太郎"),
        ("\ufeffada\u200d\u200f", "ada"),
    ],
)
def test_what_people_type_names_a_player_or_a_ladder(real_world, typed, stored):
    player = real_world.player(typed)
    assert player.see("/v1/me")["name"] == stored
    assert player.see(player.create(seats=[{"player": typed}, {}]))["seats"][0]["name"] == stored
    assert player.see(host(real_world, by=player, name=typed))["name"] == stored


@pytest.mark.parametrize("name", ["\u200d", "\u200b\u00a0", "a\U000e0061", "a\u2066b", "a\u2028b"])
def test_a_name_that_is_invisible_or_hides_text_is_refused(real_world, name):
    refused(sign_up(real_world, name), 422, "invalid")


def test_players_of_the_release_keep_their_names_and_are_protected(world):
    for name in ("paprika", f"p{CYRILLIC_A}prika", "ada"):
        world.db.call("HSET", keys.player(player_id(name)), "name", name, "bot", 0, "token", "x")
    refused(sign_up(world, f"{CYRILLIC_A}da"), 409, "name_taken")
    for name in ("paprika", f"p{CYRILLIC_A}prika"):
        assert world.service.accounts.registered_name(name, "name") == name
