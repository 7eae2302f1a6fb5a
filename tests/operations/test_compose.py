"""The image, built from the Dockerfile and started as the Compose file says, on loopback.

docs/reference/deployment.md lists what this runs, and what it does not.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest
import yaml
from redis import Redis

from tests.support.api import play_on, seated
from tests.support.containers import Container
from tests.support.image import ROOT, Image, can_build
from tests.support.nodes import QUEUES
from tests.support.postgres import programs
from tests.support.processes import Process, eventually, free_port, roost

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    if not (can_build() and shutil.which("redis-server")):
        pytest.skip("this test needs buildah, mmdebstrap, redis-server, and root or sudo")
    image = Image(tmp_path_factory.mktemp("image"))
    try:
        image.build(hosts=SERVICES)
        yield image
    finally:
        image.remove()


def environment(service):
    """As Compose makes it: the service's `env_file`, and then its `environment`."""
    text = "".join((ROOT / name).read_text() for name in service.get("env_file", []))
    return dict(re.findall(r"(?m)^(\w+)=(.*)", text)) | service.get("environment", {})


def on_loopback(service, changes):
    """The service with its variables filled in, 127.0.0.1 for 0.0.0.0, and `changes` made."""
    text = json.dumps(service | {"environment": environment(service)})
    text = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text)
    changes = {"0.0.0.0": "127.0.0.1", **changes}
    pattern = "|".join(map(re.escape, changes))
    return json.loads(re.sub(pattern, lambda found: str(changes[found[0]]), text))


class Store(Process):
    """The service `redis`, on this machine's own programs."""

    def __init__(self, folder, ports):
        folder.mkdir()
        self.service = on_loopback(SERVICES["redis"], {"/data": folder, **ports})
        super().__init__(self.service["command"], folder / "log")

    def is_ready(self):
        _, *check = self.service["healthcheck"]["test"]
        return subprocess.run(check, capture_output=True, timeout=60).returncode == 0


def client(port):
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False)


def play(http):
    """Play against a house bot, which only a worker moves. Returns (game, player, the keys)."""
    game, players = seated(http, players=1, bots=["random"], bot_delay_ms=0, max_turns=6)
    assert play_on(game, players)["result"]
    return game, players[0], players[0].see("/v1/keys")


def assert_sound(replay, keys, folder):
    (folder / "keys.json").write_text(json.dumps(keys))
    flags = "--json", "--public-key", folder / "keys.json"
    verdict = roost("verify", "-", *flags, input=json.dumps(replay))
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr
    assert json.loads(verdict.stdout)["signer"] == "trusted"


def status(container, field):
    """The values that the kernel gives for a field, over all of a container's processes."""
    texts = (Path(f"/proc/{pid}/status").read_text() for pid in container.pids())
    return {value for text in texts for value in re.search(rf"(?m)^{field}:(.*)", text)[1].split()}


def assert_confined(container):
    assert status(container, "Uid") == status(container, "Gid") == {"10001"}
    assert status(container, "NoNewPrivs") == {"1"}
    # buildah keeps CAP_SETUID within the bounds, whatever is dropped.
    assert status(container, "CapBnd") <= {f"{1 << 7:016x}", f"{0:016x}"}
    assert status(container, "CapPrm") == {f"{0:016x}"}
    mounts = Path(f"/proc/{container.pids()[0]}/mounts").read_text()
    assert re.search(r" /tmp tmpfs rw,\S*noexec", mounts)
    assert re.search(r" /var/tmp \S+ ro,", mounts)
    assert container.run("stat", "--format=%u:%g %a", "/data").stdout == "10001:10001 700\n"


def test_the_services_archive_a_game_that_verifies_after_a_restart(image, postgres, tmp_path):
    """PostgreSQL's image sets its server up itself, so the tests' own server stands in for it."""
    ports = {"6379": free_port(), "8000": free_port(), "5432": postgres.port}
    _, program, *flags = on_loopback(SERVICES["postgres"], ports)["healthcheck"]["test"]
    subprocess.run([programs() / program, *flags], check=True)

    def container(name, number):
        service = on_loopback(SERVICES[name], ports)
        service["environment"]["ROOST_ARCHIVE_AFTER"] = "0"
        return Container(image, service, f"{name}-{number}")

    web, new_web = container("web", 1), container("web", 2)
    worker, second_worker = container("worker", 1), container("worker", 2)
    [published] = web.service["ports"]
    with (
        Store(tmp_path / "store", ports) as redis,
        Redis("127.0.0.1", ports["6379"]) as store,
        client(published.split(":")[-1]) as http,
    ):
        assert store.config_get("maxmemory") == {"maxmemory": str(2 * 2**30)}
        with web, worker:
            assert not second_worker.is_healthy()
            with second_worker:
                game, player, keys = play(http)
                replay = player.see(f"{game}/replay")
                eventually(lambda: not store.keys("roost:{p*}:game:*"))
                assert postgres.run("SELECT 1 FROM logs WHERE id = %s", [replay["id"]]) == 1
                assert web.children("roost.server.worker") == []
                eventually(lambda: len(second_worker.pids()) == 1 + len(QUEUES))
                assert_confined(web)
                assert_confined(worker)
                assert second_worker.stop() == 0

            assert redis.stop() == postgres.stop() == 0
            assert [redis.is_ready(), web.is_healthy(), worker.is_healthy()] == [False] * 3
            assert web.stop() == 0
            postgres.start()
            redis.start()
            with new_web:  # It has only the volume in common with the first.
                eventually(worker.is_healthy)
                restored = player.see(f"{game}/replay")
                assert_sound(restored, keys, tmp_path)
                assert (restored, player.see("/v1/keys")) == (replay, keys)
                play(http)
    assert "Warning: Redis" not in web.log.read_text()


def test_the_image_alone_serves_a_game_and_keeps_it_in_its_volume(image, tmp_path):
    """No volume is given and the root is read-only, so the store needs the image's own VOLUME."""
    port = free_port()
    service = {"command": image.config["Cmd"], "healthcheck": SERVICES["web"]["healthcheck"]}
    service |= {"environment": {"ROOST_PORT": "8000"}, "read_only": True, "tmpfs": ["/tmp"]}
    assert "0.0.0.0" in service["command"]
    alone = Container(image, on_loopback(service, {"8000": port}), "alone")
    with alone, client(port) as http:
        game, player, keys = play(http)
        assert status(alone, "Uid") == {"10001"}
        assert alone.children("valkey-server")
        assert alone.stop() == 0
        alone.start()
        assert_sound(player.see(f"{game}/replay"), keys, tmp_path)


def test_each_setting_of_web_and_worker_is_run_or_known_not_to_be():
    """Apply a new one in `Container`, or list it here and in docs/reference/deployment.md."""
    run = {"build", "command", "env_file", "environment", "healthcheck", "volumes", "tmpfs"}
    run |= {"read_only", "cap_drop", "security_opt", "stop_signal", "stop_grace_period"}
    not_run = {"init", "restart", "logging", "depends_on", "ports"}
    for name in ("web", "worker"):
        assert SERVICES[name]["build"] == "."
        assert {*SERVICES[name]} <= run | not_run


def test_a_setting_added_under_a_service_does_not_take_its_store_away():
    text = (ROOT / "docker-compose.yml").read_text()
    for name in ("web", "worker"):
        added = f"\n  {name}:\n    environment: {{ROOST_MAX_STREAMS: '9'}}\n"
        service = yaml.safe_load(text.replace(f"\n  {name}:\n", added))["services"][name]
        assert {*environment(service)} == {"ROOST_MAX_STREAMS", *environment(SERVICES[name])}
        assert environment(service)["ROOST_REDIS_URL"] == "redis://redis:6379/0"


def test_the_databases_do_not_run_as_root_and_only_the_web_is_published():
    for name in ("redis", "postgres"):
        assert SERVICES[name]["user"].split(":")[0] not in ("root", "0")
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert "0.0.0.0" in SERVICES["web"]["command"]
