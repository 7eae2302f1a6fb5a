"""What a release stored still opens, and what it offered is still offered."""

import copy
import json
from pathlib import Path

import pytest

from service.api.openapi import document
from service.replays import verify
from service.storage.redis.servers import check_format
from tests.support.api import Caller, ok, play_on
from tests.support.world import ManualClock, World

releases = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("v*")), ids=lambda folder: folder.name
)
PROSE = {"description", "summary", "examples", "info", "tags"}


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
    elif old != new:
        yield path


@releases
def test_a_released_store_opens_whole_and_play_goes_on(db, tmp_path, release):
    for line in (release / "store.jsonl").read_text().splitlines():
        db.call(*(word.encode("latin-1") for word in json.loads(line)))
    check_format(db)
    expected = json.loads((release / "expected.json").read_text())
    (key_file := tmp_path / "signing.key").write_text(expected["signing_key"])
    key_file.chmod(0o600)
    world = World(db, key_file, ManualClock(expected["now"]))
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
    world.close()


@releases
def test_nothing_has_left_the_openapi_document(release):
    released = json.loads((release / "openapi.json").read_text())
    assert list(withdrawn(released, json.loads(json.dumps(document())))) == []


def test_a_withdrawn_route_field_or_choice_would_be_noticed():
    released = json.loads(json.dumps(document()))
    changed = copy.deepcopy(released)
    del changed["paths"]["/v1/me"]
    del changed["components"]["schemas"]["Rules"]["properties"]["summary"]
    changed["components"]["schemas"]["SeatWanted"]["properties"]["bot"]["enum"].pop()
    changed["paths"]["/v1/games"]["get"]["parameters"].pop()
    assert len(list(withdrawn(released, changed))) == 4
