import json
import time

from domain.log.timestamps import to_millis
from tests.support.api import register
from tests.support.nodes import Worker, client, customised, together, web_node
from tests.support.processes import RedisServer, eventually

_SKEW = """
import datetime, time

_time, _time_ns, _datetime = time.time, time.time_ns, datetime.datetime
time.time = lambda: _time() + {seconds}
time.time_ns = lambda: _time_ns() + {seconds} * 10**9


class Skewed(_datetime):
    @classmethod
    def now(cls, tz=None):
        return _datetime.fromtimestamp(time.time(), tz)


datetime.datetime = Skewed
"""


def test_nodes_whose_clocks_are_hours_out_time_nobody_out_early(tmp_path):
    fast, slow = (customised(tmp_path / str(s), _SKEW.format(seconds=s)) for s in (7200, -7200))
    with RedisServer(tmp_path / "redis") as redis:
        store = "--redis-url", redis.url
        node = web_node(tmp_path / "data", *store, env=slow)
        worker = Worker(tmp_path / "worker.log", *store, "--queue", "clocks", env=fast)
        with together(node, worker), client(node) as http:
            player = register(http)
            long, short = (player.create(move_seconds=seconds) for seconds in (600, 2))
            for game in (long, short):
                register(http).join(game)
            player.join(long)
            began = time.time()
            shown = player.join(short)

            eventually(lambda: any(e["type"] == "moved" for e in player.events(short)))

            assert time.time() - began >= 2
            assert began - 1 < to_millis(shown["now"]) / 1000 < time.time()
            assert all(event["type"] != "moved" for event in player.events(long))
    logged_at = to_millis(json.loads(node.log.read_text().splitlines()[-1])["at"]) / 1000
    assert logged_at < began - 7000, "the node's clock was not wrong after all"
