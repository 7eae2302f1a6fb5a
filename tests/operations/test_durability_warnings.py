import pytest

from service.storage.redis.servers import durability_warnings, server_at
from tests.support.nodes import Worker, web_node
from tests.support.processes import RedisServer


def _warnings(folder, *flags):
    with RedisServer(folder, *flags) as redis:
        server = server_at(redis.url)
        try:
            return durability_warnings(server)
        finally:
            server.close()


def test_a_durable_redis_draws_no_warning(tmp_path):
    assert _warnings(tmp_path) == []


@pytest.mark.parametrize(
    ("name", "value", "mend"),
    [
        ("appendonly", "no", "yes"),
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
        ("maxmemory-policy", "allkeys-lru", "noeviction"),
        ("maxmemory-policy", "volatile-ttl", "noeviction"),
    ],
)
def test_each_risky_setting_is_named_with_its_mend(tmp_path, name, value, mend):
    [warning] = _warnings(tmp_path, f"--{name}", value)

    assert warning.startswith(f"Redis has {name} {value}, so ")
    assert warning.endswith(f"set it to {mend}")


def test_a_redis_that_hides_its_settings_is_not_taken_to_be_durable(tmp_path):
    warnings = _warnings(tmp_path, "--rename-command", "CONFIG", "")

    assert "Redis does not show its appendfsync; make sure that it is always" in warnings


def test_serve_and_worker_warn_at_start_up_and_then_run(tmp_path):
    with (
        RedisServer(tmp_path / "redis", "--appendfsync", "everysec") as redis,
        web_node(tmp_path / "data", "--redis-url", redis.url) as node,
        Worker(tmp_path / "worker.log", "--redis-url", redis.url, "--queue", "bots") as worker,
    ):
        for process in (node, worker):
            assert process.log.read_text().startswith("Warning: Redis has appendfsync everysec")
