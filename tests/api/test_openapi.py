import re

import pytest

from domain.games.registry import GAMES
from domain.log.events import TableFact
from domain.log.schema import by_type
from service.api.openapi import document
from tests.support.api import ok, play_on
from tests.support.openapi import answer_validator, validator


def test_every_command_event_and_view_is_typed_and_has_an_example_that_fits():
    schemas = document()["components"]["schemas"]
    named = {n: s for n, s in schemas.items() if n.endswith(("Command", "Event", "Snapshot"))}
    expected = {"resign", *by_type(TableFact)}
    for game in GAMES.values():
        expected |= {*by_type(game.shapes.move), *by_type(game.shapes.fact)}
    named |= {name: schemas[name] for name in ("PiouPiouView", "ClukClukView")}
    assert {schema["examples"][0].get("type") for schema in named.values()} == {*expected, None}
    for schema in named.values():
        validator(schema).validate(schema["examples"][0])
        assert not validator(schema).is_valid({**schema["examples"][0], "extra": 1})


@pytest.mark.parametrize("name", GAMES)
def test_every_answer_in_a_whole_game_fits_its_schema(real_world, name):
    checked = set()

    def check(response):
        response.read()
        path = re.sub(r"[0-9a-f]{24}", "{id}", response.request.url.path)
        operation = response.request.method.lower(), path, response.status_code
        answer_validator(*operation).validate(response.json())
        checked.add(operation)

    real_world.http.event_hooks["response"].append(check)
    game, players = real_world.seated(name, players=3, private=True)
    ada = players[0]
    play_on(game, players, moves=5)
    ada.see("/v1/me"), ada.get(f"{game}/replay")
    end = play_on(game, players)
    for seq in range(1, min(end["seq"], 40)):
        ada.see(game, at=seq)
    ada.events(game)
    ok(ada.post("/v1/replays/verify", ada.see(f"{game}/replay")))
    ada.post(f"{game}/rematch"), ada.post(f"{game}/disputes", {"reason": "?"})
    ada.create(name), ada.see("/v1/games"), ada.see(f"{game}/disputes")
    terms = {"name": "L", "game": name, "players": 2, "bots": ["random", "heuristic"], "games": 2}
    ladder = f"/v1/ladders/{ok(ada.post('/v1/ladders', terms), 201)['id']}"
    real_world.work()
    ada.see(ladder), ada.see(f"{ladder}/events"), ada.see("/v1/ladders")
    game_path, ladder_path = "/v1/games/{id}", "/v1/ladders/{id}"
    assert checked == {
        ("post", "/v1/players", 201),
        ("get", "/v1/me", 200),
        ("post", "/v1/games", 201),
        ("get", "/v1/games", 200),
        ("get", game_path, 200),
        ("post", f"{game_path}/join", 200),
        ("post", f"{game_path}/commands", 200),
        ("get", f"{game_path}/events", 200),
        ("get", f"{game_path}/replay", 409),
        ("get", f"{game_path}/replay", 200),
        ("post", "/v1/replays/verify", 200),
        ("post", f"{game_path}/rematch", 201),
        ("post", f"{game_path}/disputes", 201),
        ("get", f"{game_path}/disputes", 200),
        ("post", "/v1/ladders", 201),
        ("get", "/v1/ladders", 200),
        ("get", ladder_path, 200),
        ("get", f"{ladder_path}/events", 200),
    }


def test_the_reference_loads_nothing_from_another_host(real_world):
    page = real_world.http.get("/docs")
    assets = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert [real_world.http.get(url).status_code for url in assets if url != "data:,"] == [200] * 3
