"""A real worker analyses a game for a web node that has none of its own."""

from concurrent.futures import ThreadPoolExecutor

from domain.analysis.report import analyse
from roost.client import Client
from tests.support.api import play_on, refused, seated
from tests.support.nodes import Worker, client, web_node


def test_the_worker_for_ladders_also_answers_those_who_wait_for_an_analysis(tmp_path):
    data = tmp_path / "data"
    with web_node(data) as node, client(node) as http, Client(node.url) as spectator:
        game, players = seated(http, max_turns=6)
        play_on(game, players)
        unserved = http.get(f"{game}/analysis")
        refused(unserved, 503, "unavailable")
        assert unserved.headers["Retry-After"] == "1"

        worker = Worker(tmp_path / "worker.log", "--data-dir", data, "--queue", "ladders")
        with worker, ThreadPoolExecutor(4) as pool:
            found = list(pool.map(spectator.analysis, [game[-24:]] * 4))

        assert found == [analyse(spectator.replay(game[-24:])["events"])] * 4
