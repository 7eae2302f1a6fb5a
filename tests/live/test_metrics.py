import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import seated
from tests.support.processes import eventually


def measure(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def test_counts_add_up_across_processes(serve, http):
    game, (_, bo) = seated(http)
    before = measure(http)
    for _ in range(40):
        with httpx.Client(base_url=serve.url, trust_env=False, verify=False) as connection:
            bo.through(connection).send(game, {"type": "lay"})
    after = measure(http)
    for name in [
        ("roost_command_seconds_count",),
        ("roost_requests_total", "POST /v1/games/{id}/commands", "409"),
    ]:
        assert after[name] - before.get(name, 0) == 40
    assert {("roost_conflicts_total",), ("roost_queue_depth", "bots")} <= after.keys()


def test_timeouts_that_workers_play_are_counted(http):
    name = ("roost_timeout_lateness_seconds_count",)
    before = measure(http)[name]
    seated(http, move_seconds=1)
    eventually(lambda: measure(http)[name] > before)


def test_games_that_no_worker_serves_show_as_overdue(world):
    world.seated(move_seconds=1)
    assert measure(world.http)["roost_overdue_games", "clocks"] == 0
    world.pass_time(3)
    assert measure(world.http)["roost_overdue_games", "clocks"] == 1
