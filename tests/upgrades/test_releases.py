"""What a release stored still opens, and what it offered is still offered."""

import copy
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from domain.ladders.records import Record
from roost.cli.ladder.downloading import download_ladder
from roost.evidence.verifier.game import verify
from roost.runner.tokens import use_saved, usual_name
from service.api.openapi import document
from service.api.openapi.references import name_in
from service.storage.admin_log import ActType
from service.storage.sql import tables
from tests.archive.moving import archive_all, in_redis
from tests.ladders.hosting import rows, sheet
from tests.lying.ladders import verify as roost_verify
from tests.support.api import Caller, ok, play_on
from tests.upgrades.contents import client_of
from tests.upgrades.opening import (
    expected_of,
    load_archive,
    load_home,
    open_release,
    stored_commands,
)
from tests.upgrades.release import save

HERE = Path(__file__).parent
RELEASED = sorted(folder.name for folder in HERE.glob("v*"))
NEXT = "the next release"
releases = pytest.mark.parametrize("release", RELEASED, indirect=True)
releases_with_archives = pytest.mark.parametrize(
    "release",
    [
        *(name for name in RELEASED if (HERE / name / "archive.sql").exists()),
        pytest.param(NEXT, marks=pytest.mark.slow),
    ],
    indirect=True,
)
PROSE = {"description", "summary", "examples", "info", "tags"}


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    """The folder that `python -m tests.upgrades.release` would save today."""
    save(folder := tmp_path_factory.mktemp("release") / "next")
    return folder


@pytest.fixture
def release(request):
    is_next = request.param == NEXT
    return request.getfixturevalue("next_release") if is_next else HERE / request.param


def lost(old, new, path=""):
    """Where `new` lacks something of `old`. It may have more."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from lost(value, new.get(name, ...), f"{path}/{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, f"{path}/{number}")
    elif old != new:
        yield path


def rows_by_name(answers):
    """Release 1.0 ordered a ladder's rows by `rating`, not `elo`. Each row must still hold."""
    return {
        path: {**answer, "standings": {row["name"]: row for row in answer["standings"]}}
        if "standings" in answer
        else answer
        for path, answer in answers.items()
    }


def offer(openapi):
    """What an OpenAPI document offers, however it spells that.

    A union is the list of its members, whether it has a name or not. Closing an object offers
    nothing. A legal move may have the type of its command, which only adds optional fields.
    """
    schemas = openapi["components"]["schemas"]

    def members(schema):
        target = schemas[name_in(schema)] if name_in(schema) else schema
        listed = target.get("anyOf", []) + target.get("oneOf", [])
        return [leaf for member in listed for leaf in members(member)] or [schema]

    def plain(part, key=None):
        if isinstance(part, list):
            return [plain(item, key) for item in part]
        if not isinstance(part, dict):
            return part
        if len(choices := members(part)) > 1:
            if key in ("legal", "default_move"):
                choices = json.loads(json.dumps(choices).replace('Command"', '"'))
            return {"anyOf": plain(choices)}
        return {
            name: plain(value, key if name == "items" else name)
            for name, value in part.items()
            if (name, value) != ("additionalProperties", False)
        }

    whole = plain(openapi)
    for path in whole["paths"].values():
        for operation in path.values():
            operation.setdefault("security", whole.get("security"))
    return whole


def withdrawn(old, new, path=""):
    """The same for OpenAPI, whose lists are sets and whose prose may change."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in PROSE or path.endswith("/properties"):
                yield from withdrawn(value, new.get(name, ...), f"{path}/{name}")
    elif isinstance(old, list) and isinstance(new, list):
        for item in old:
            if all(any(withdrawn(item, other, path)) for other in new):
                yield f"{path}/{item}"
    elif old != new and not is_wider_parameter(old, new, path):
        yield path


def is_wider_parameter(old, new, path):
    """A request's parameter may have a lower minimum than before. An answer's field may not."""
    return path.endswith("/parameters/schema/minimum") and isinstance(new, int) and new < old


def check_answers_and_play_on(world, expected):
    ada, bo = (Caller(world.http, token) for token in expected["tokens"])
    for _ in ("as stored", "rebuilt"):
        answers = {path: ada.see(path) for path in expected["answers"]}
        assert list(lost(rows_by_name(expected["answers"]), rows_by_name(answers))) == []
        assert world.service.rebuild.run().problems == []
    assert ok(ada.send(**expected["repeat"]))["step"] == 2

    def let_bots_move():
        world.pass_time(2)
        world.work()

    play_on(expected["running"], [ada, bo], between=let_bots_move)
    assert verify(ada.see(f"{expected['running']}/replay"))["valid"]


@releases
def test_a_released_store_opens_whole_and_play_goes_on(db, tmp_path, release):
    with closing(open_release(release, db, tmp_path)) as world:
        check_answers_and_play_on(world, expected_of(release))


@releases_with_archives
def test_it_opens_with_postgresql_too_and_more_games_move(real_db, postgres, tmp_path, release):
    expected = expected_of(release)
    with closing(open_release(release, real_db, tmp_path, postgres)) as world:
        check_answers_and_play_on(world, expected)
        archive_all(world)
        assert expected["running"] not in in_redis(world)
        ada = Caller(world.http, expected["tokens"][0])
        signed = {path: it for path, it in expected["answers"].items() if "signature" in it}
        assert list(lost(signed, {path: ada.see(path) for path in signed})) == []


@releases_with_archives
def test_its_tokens_codes_keys_bans_and_waits_still_hold(real_db, tmp_path, release):
    expected = expected_of(release)
    with closing(open_release(release, real_db, tmp_path)) as world:
        assert list(lost(expected["acts"], world.service.admin.log.acts())) == []
        for request in expected["requests"]:
            caller, path = Caller(world.http, request["token"]), request["path"]
            if "hex" in request:
                assert caller.get(path).content.hex() == request["hex"], path
                continue
            if "rows" in request:
                assert list(lost(request["rows"], sheet(caller.get(path)))) == [], path
                continue
            body = request["body"]
            sent = caller.get(path) if body is None else caller.post(path, body, key=request["key"])
            assert list(lost(request["answer"], ok(sent, request["status"]))) == [], request


@releases_with_archives
def test_its_client_signs_on_and_every_ladder_fits_what_it_kept(real_db, tmp_path, release):
    expected, home = expected_of(release), load_home(release, tmp_path / "home")
    token, ladder, game = (expected["client"][name] for name in ("token", "ladder", "game"))
    with closing(open_release(release, real_db, tmp_path)) as world:
        client = client_of(world, token, home)
        client.resign(game)
        world.work()
        statements = [each["statement"] for each in client.evidence(game)["statements"]]
        assert [statement["replaces"] for statement in statements] == [None, None]
        assert rows(world, f"/v1/ladders/{ladder}")["cy"]["faults"] == 1

        host = client_of(world, expected["tokens"][0], tmp_path / "host")
        for ladder_id in (each["id"] for each in host.my_ladders()):
            download_ladder(host, ladder_id, folder := tmp_path / ladder_id)
            kept = ["--public-key", client.pins_file, "--receipt", home / "games"]
            if client.ladder_file(ladder_id).exists():
                kept += ["--checkpoint", client.ladder_file(ladder_id)]
            status, text = roost_verify("--ladder", folder, "--jobs", 1, *kept)
            assert status == 0, text


@pytest.mark.parametrize("release", ["v1.2.0"], indirect=True)
def test_the_command_line_finds_its_saved_token(real_db, tmp_path, release, monkeypatch):
    monkeypatch.setenv("ROOST_HOME", str(home := load_home(release, tmp_path / "home")))
    with closing(open_release(release, real_db, tmp_path)) as world:
        client = client_of(world, None, home)
        assert use_saved(client, usual_name(client.url))
        assert client.me()["name"] == "Ève"


@pytest.mark.slow
def test_the_next_release_would_keep_every_kind_of_thing(next_release, tmp_path):
    expected, stored = expected_of(next_release), stored_commands(next_release)
    answers = expected["answers"].items()
    logs = [it["events"] for path, it in answers if "/ladders/" in path and "events" in it]
    records = [record for log in logs for record in log]
    assert {record["type"] for record in records} == {
        get_args(get_type_hints(shape)["type"])[0] for shape in get_args(Record)
    }
    reasons = {record.get("reason") for record in records}
    assert reasons >= {"left", "benched", "removed", "dispute_upheld", "discarded"}
    fields = {name for record in records for name in record}
    assert fields >= {"joins", "version", "unplayed", "fixture", "roster", "figures", "hash"}
    assert fields >= {"signed_entries", "scoring", "invitations", "hosted", "hide_names"}
    assert fields >= {"digest", "listed_as"}
    lines = [line for path, it in answers if "/ladders/" in path for line in it.get("evidence", ())]
    assert {line["statement"]["act"] for line in lines if line.get("statement")} == {
        "enter",
        "withdraw",
    }
    assert any(line.get("proofs") for line in lines)
    standings = [row for _, it in answers for row in it.get("standings", ())]
    assert {"expert", "gentle"} <= {row["name"] for row in standings if row["games"]}
    assert any(row["missed"] for row in standings)
    pages = [it["answer"] for it in expected["requests"] if "/feed" in it["path"]]
    fed = {entry["type"] for page in pages for entry in page["entries"]}
    assert fed == {"created", "started", "finished", "cancelled", "voided", "ruled"}
    assert {act["type"] for act in expected["acts"]} == set(get_args(ActType))

    evidence = [it for path, it in answers if path.endswith("/evidence") and it.get("late")]
    in_store = {key.rpartition(b":game:")[2].decode() for _, key, *_ in stored}
    assert sorted(it["id"] in in_store for it in evidence) == [False, True]
    assert [len(it["statements"]) for it in evidence] == [6, 6]

    kinds = {part for _, key, *_ in stored for part in key.decode().split(":")}
    assert kinds >= {
        *("game", "ladder", "disputes", "ladder-secrets", "faults", "player", "admin-log"),
        *("lookalikes", "archived", "format", "public-keys", "pulse", "outages", "lateness"),
        *("index", "summary", "rematch", "due", "audited", "waiter", "pairings", "ages"),
        *("attended", "claim", "count", "submissions", "submission-files", "runner", "feed"),
        "analyses",
    }
    with closing(sqlite3.connect(load_archive(next_release, tmp_path))) as archive:
        for table in tables.metadata.tables:
            assert archive.execute(f"SELECT 1 FROM {table}").fetchone(), table
    kept = {path.split("/")[0] for path in json.loads((next_release / "home.json").read_text())}
    assert kept >= {"player.key", "servers", "games", "ladders", "tokens"}


@releases
def test_nothing_has_left_the_openapi_document(release):
    released = json.loads((release / "openapi.json").read_text())
    assert list(withdrawn(offer(released), offer(document()))) == []


def test_only_a_parameter_may_have_a_lower_minimum():
    def is_kept(place, minimum):
        old, new = ({place: [{"schema": {"minimum": each}}]} for each in (1, minimum))
        return not any(withdrawn(old, new))

    assert is_kept("parameters", 0)
    assert not is_kept("parameters", 2)
    assert not is_kept("responses", 0)


def test_a_withdrawn_route_field_or_choice_would_be_noticed():
    released = json.loads(json.dumps(document()))
    changed = copy.deepcopy(released)
    del changed["paths"]["/v1/me"]
    del changed["components"]["schemas"]["Rules"]["properties"]["summary"]
    changed["components"]["schemas"]["SeatWanted"]["properties"]["bot"]["enum"].pop()
    changed["paths"]["/v1/games"]["get"]["parameters"].pop()
    changed["components"]["schemas"]["PiouPiouSnapshot"]["properties"]["legal"]["items"][
        "oneOf"
    ].pop()
    assert len(list(withdrawn(offer(released), offer(changed)))) == 5
