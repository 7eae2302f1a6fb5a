"""A web process's real threads share no lock of gevent's, on which they could sleep for good."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from roost.server.embedded import url_of
from service.storage.redis import keys
from service.storage.redis.servers import server_at
from tests.support.api import ok, register
from tests.support.history import resigned
from tests.support.nodes import Worker, client, customised, web_node
from tests.support.processes import eventually

SPY = Path(__file__).with_name("lock_spy.py").read_text()


@pytest.mark.slow
def test_no_lock_is_shared_while_many_read_the_archive_and_audit(new_archive, tmp_path):
    data, report = tmp_path / "data", tmp_path / "locks"
    archive = "--archive-url", new_archive().replace("127.0.0.1", "localhost")  # a name to look up
    report.touch()
    env = customised(tmp_path / "site", SPY) | {"LOCK_SPY": str(report)}
    moving = "--data-dir", data, *archive, "--queue", "archive", "--archive-after", 0
    with (
        web_node(data, *archive, env=env) as node,
        Worker(tmp_path / "worker.log", *moving),
        client(node) as http,
        closing(server_at(url_of(data))) as db,
        ThreadPoolExecutor(12) as pool,
    ):
        ada, bo = register(http, "ada"), register(http, "bo")
        game = resigned(ada, bo)
        replay = ada.get(f"{game}/replay").content
        eventually(lambda: not db.call("KEYS", keys.everywhere("game")))
        reads = [game, f"{game}/replay", "/v1/games?player=ada&opponent=bo", "/v1/players/ada"]

        answers = [pool.submit(http.get, path) for path in reads * 30]
        answers += [pool.submit(http.post, "/v1/replays/verify", content=replay) for _ in range(3)]

        assert all(ok(answer.result()) for answer in answers)
    assert report.read_text() == ""
