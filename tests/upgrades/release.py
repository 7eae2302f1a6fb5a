"""Keeps what this version stores and offers, for every later one to be checked against.

python -m tests.upgrades.release   (adds a folder under tests/upgrades/; never change an old one)
"""

import json
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from service.api.openapi import document
from service.storage.redis.servers import check_format, server_at
from tests.support.api import ok, play_on
from tests.support.processes import RedisServer
from tests.support.world import World

HERE = Path(__file__).parent


def populate(world):
    """Fill the store, and say what it must answer."""
    finished, (ada, bo) = world.seated(max_turns=3)
    move = ada.see(finished)["legal"][-1]
    ok(ada.send(finished, move, key="kept"))
    play_on(finished, [ada, bo])
    ok(ada.post(f"{finished}/rematch"), 201)
    for reason in ("stacked", "late"):
        dispute = ok(bo.post(f"{finished}/disputes", {"reason": reason}), 201)
    world.service.disputes.close(dispute["id"], "rejected", "It was in time.")
    running = ada.create("cluk-cluk", [{}, {}, {"bot": "random"}], private=True)
    ada.join(running, entropy="žluťoučký 🐔")
    ok(bo.post(f"{running}/join", invite=ada.see(running)["invite"]))
    ok(ada.send(running, {"type": "pass"}))
    world.go_down(10)
    terms = {"game": "cluk-cluk", "players": 2, "bots": ["random", "heuristic"], "games": 2}
    ladder = f"/v1/ladders/{ok(ada.post('/v1/ladders', {'name': 'L', **terms}), 201)['id']}"
    ok(bo.post(f"{ladder}/entries")), ok(bo.delete(f"{ladder}/entries"))
    world.work()
    paths = ["/v1/me", "/v1/games", "/v1/ladders", ladder, f"{ladder}/events", running]
    paths += [finished, f"{running}/events", f"{finished}/replay", f"{finished}/disputes"]
    return {
        "tokens": [ada.token, bo.token],
        "now": world.clock.micros(),
        "answers": {path: ada.see(path) for path in paths},
        "repeat": {"game": finished, "command": move, "key": "kept"},
        "running": running,
    }


def commands(db):
    """The store as the commands that would make it again, with bytes as Latin-1 text."""
    for key in sorted(db.call("KEYS", "roost:*")):
        match db.call("TYPE", key):
            case b"string":
                yield [b"SET", key, db.call("GET", key)]
            case b"hash":
                yield [b"HSET", key, *db.call("HGETALL", key)]
            case b"zset":
                yield [b"ZADD", key, *db.call("ZRANGE", key, 0, -1, "WITHSCORES")[::-1]]
            case b"stream":
                for entry_id, fields in db.call("XRANGE", key, "-", "+"):
                    yield [b"XADD", key, entry_id, *fields]
            case other:
                raise ValueError(f"{key} is a {other}")


def main():
    release = HERE / f"v{version('roost')}"
    if release.exists():
        sys.exit(f"{release} exists; raise the version first")
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as server:
        check_format(db := server_at(server.url))
        key_file = Path(folder, "signing.key")
        expected = populate(World(db, key_file)) | {"signing_key": key_file.read_text()}
        lines = [json.dumps([word.decode("latin-1") for word in c]) for c in commands(db)]
    release.mkdir()
    (release / "store.jsonl").write_text("\n".join(lines) + "\n")
    (release / "expected.json").write_text(json.dumps(expected) + "\n")
    (release / "openapi.json").write_text(json.dumps(document(), indent=1) + "\n")


if __name__ == "__main__":
    main()
