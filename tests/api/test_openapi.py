import json
import re

import pytest

from domain.games.registry import GAMES
from domain.log.events import TableFact
from domain.log.schema import by_type
from service.api.openapi import document
from service.api.openapi.references import reachable
from tests.support.api import frames, ok, play_on
from tests.support.openapi import (
    answer_content,
    answer_validator,
    component_validator,
    operations,
    validator,
)


def test_every_command_event_and_view_is_typed_and_has_an_example_that_fits():
    schemas = document()["components"]["schemas"]
    named = {n: s for n, s in schemas.items() if n.endswith(("Command", "Event", "Snapshot"))}
    named = {name: schema for name, schema in named.items() if "properties" in schema}
    del named["BatchCommand"]  # it only wraps a command
    expected = {"resign", *by_type(TableFact)}
    for game in GAMES.values():
        expected |= {*by_type(game.shapes.move), *by_type(game.shapes.fact)}
    named |= {name: schemas[name] for name in ("PiouPiouView", "ClukClukView")}
    assert {schema["examples"][0].get("type") for schema in named.values()} == {*expected, None}
    for name, schema in named.items():
        component_validator(name).validate(schema["examples"][0])


def test_answers_are_open_to_new_fields_but_these_tests_refuse_an_undeclared_one():
    schemas = document()["components"]["schemas"]
    answers = reachable([operation["responses"] for *_, operation in operations()], schemas)
    assert {"ErrorReport", "ClukClukView", "Receipt", "Standing"} <= answers
    assert [name for name in answers if schemas[name].get("additionalProperties") is False] == []
    assert schemas["NewPlayer"]["additionalProperties"] is False
    snapshot = schemas["ClukClukSnapshot"]["examples"][0]
    for newer in ({**snapshot, "extra": 1}, {**snapshot, "view": {**snapshot["view"], "extra": 1}}):
        assert component_validator("GameSnapshot", closed=False).is_valid(newer)
        assert not answer_validator("get", "/v1/games/{id}", 200).is_valid(newer)


@pytest.mark.parametrize("name", GAMES)
def test_what_streams_send_fits_their_item_schemas(real_world, name):
    def check(path, items):
        fits = validator(answer_content("get", path, 200)["schema"]["contentSchema"]["items"])
        assert not fits.is_valid({"id": "1", "data": {}})
        assert items
        for item in items:
            fits.validate(item)

    game, players = real_world.seated(name)
    with real_world.http.stream("GET", "/v1/me/stream", headers=players[0].headers()) as turns:
        check("/v1/me/stream", [{"data": next(filter(None, frames(turns.iter_lines())))[1]}])
    play_on(game, players, moves=20)
    ok(players[0].send(game, {"type": "resign"}))
    sent = filter(None, frames(players[0].get(f"{game}/stream").iter_lines()))
    check("/v1/games/{id}/stream", [{"id": str(seq), "data": event} for seq, event in sent])
    check("/v1/replays", [json.loads(line) for line in players[0].get("/v1/replays").iter_lines()])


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
