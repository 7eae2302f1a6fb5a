"""The archive under a real `roost serve`, as its operator meets it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import pytest

from roost.client import Client
from roost.server.embedded import url_of
from service.storage.redis import keys
from service.storage.redis.servers import server_at
from tests.support.api import ok, refused, register
from tests.support.history import resigned
from tests.support.nodes import Worker, client, frozen, web_node
from tests.support.processes import eventually, roost


@pytest.mark.slow
def test_signed_games_are_exported_and_play_goes_on_while_postgresql_hangs(postgres, tmp_path):
    data, archive = tmp_path / "data", ("--archive-url", postgres.new_archive())
    store = "--data-dir", data, *archive
    with (
        web_node(data, *archive) as node,
        Worker(tmp_path / "worker.log", *store, "--queue", "archive", "--archive-after", 0),
        client(node) as http,
        Client(node.url) as signer,
        closing(server_at(url_of(data))) as db,
    ):
        ada, bo = register(http, "Zoé / 🐔"), register(http, "bo")
        plain = resigned(ada, bo)
        signer.register("cy")
        signed = signer.create_game("piou-piou", [{}, {}])["id"]
        signer.join(signed), bo.join(f"/v1/games/{signed}")
        signer.resign(signed)
        eventually(lambda: not db.call("KEYS", keys.everywhere("game")))

        lines = ada.get("/v1/replays", winner="bo").text
        evidence, *replays = documents = list(map(json.loads, lines.splitlines()))
        assert [len(evidence["statements"]) > 0, len(replays)] == [True, 2]
        assert list(signer.replays(winner="bo", evidence=True)) == documents
        assert "2 sound" in roost("verify", "-", input=lines).stdout
        assert roost("export", "-", "--jsonl", "--winner", "bo", *store).stdout == lines
        day = ada.see(plain)["created_at"][:10]
        roost("export", tmp_path / "out", "--loser", "cy", "--since", day, *store)
        saved = sorted(file.name for file in (tmp_path / "out").iterdir())
        assert saved == [f"{signed}.evidence.json", f"{signed}.json"]
        assert ada.see(f"/v1/players/{quote(ada.name, safe='')}")["records"][0]["lost"] == 1

        with frozen(postgres.process.pid, *postgres.children()), ThreadPoolExecutor(8) as pool:
            waiting = [pool.submit(ada.get, plain) for _ in range(8)]
            new = resigned(ada, bo)
            for answer in waiting:
                assert "archive" in refused(answer.result(), 503, "unavailable")["detail"]
        eventually(lambda: ada.get(plain).is_success and not db.call("KEYS", f"*:game:{new[-24:]}"))
        assert ok(ada.get(new))["result"]
    assert "Traceback" not in node.log.read_text() + (tmp_path / "worker.log").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["worker", "--queue", "archive"], "needs --archive-url"),
        (
            ["rebuild", "--archive-url", "mysql://u:secret@127.0.0.1/x"],
            "must be like postgresql://",
        ),
        (["export", "out", "--since", "31/03/2026"], "--since: must be a date such as 2026-03-31"),
    ],
)
def test_a_bad_flag_is_explained(redis_server, real_db, command, message):
    done = roost(*command, "--redis-url", redis_server.url)

    assert done.returncode != 0
    assert message in done.stderr
    assert "secret" not in done.stderr
