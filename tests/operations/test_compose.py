"""The Compose file's own commands, run as processes on loopback. No image is built."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import yaml
from redis import Redis

from roost.server import binaries
from tests.support.api import play_on, seated
from tests.support.nodes import QUEUES, scratch, together
from tests.support.postgres import programs
from tests.support.processes import ROOST, Process, eventually, free_port

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]

_REDIS_CLI = """
import sys, redis
redis.Redis("127.0.0.1", int(sys.argv[sys.argv.index("-p") + 1]), retry=None).ping()
"""


class Container(Process):
    """Only addresses, ports, volumes and the places of programs differ from the file."""

    def __init__(self, name, folder, ports, replica=1):
        service = SERVICES[name]
        self.places = {"0.0.0.0": "127.0.0.1", "//redis:": "//127.0.0.1:", **ports}
        self.places["@postgres:"] = "@127.0.0.1:"
        for volume, mount in (entry.split(":") for entry in service.get("volumes", [])):
            (folder / volume).mkdir(exist_ok=True)
            self.places[mount] = str(folder / volume)
        self.programs = {
            "roost": ROOST,
            "python": [sys.executable],
            "redis-server": [next(binaries.in_order_of_preference(folder)).path],
            "redis-cli": [cli] if (cli := shutil.which("redis-cli")) else _stand_in(_REDIS_CLI),
        }
        kind, *check = service["healthcheck"]["test"]
        assert kind == "CMD"
        self.check = self._command(check)
        env = {key: self._here(value) for key, value in _environment(service).items()}
        env |= {"ROOST_WEB_PROCESSES": "1", "ROOST_ARCHIVE_AFTER": "0", **scratch(folder)}
        super().__init__(self._command(service["command"]), folder / f"{name}{replica}.log", env)

    def _here(self, word):
        word = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", word)
        pattern = "|".join(map(re.escape, self.places))
        return re.sub(pattern, lambda found: self.places[found[0]], word)

    def _command(self, words):
        return [*self.programs[words[0]], *map(self._here, words[1:])]

    def is_ready(self):
        env = {**os.environ, **self.env}
        return subprocess.run(self.check, env=env, capture_output=True, timeout=60).returncode == 0


def _environment(service):
    """As Compose makes it: the service's `env_file`, and then its `environment`."""
    text = "".join((ROOT / name).read_text() for name in service.get("env_file", []))
    return dict(re.findall(r"(?m)^(\w+)=(.*)", text)) | service.get("environment", {})


def _stand_in(source):
    return [sys.executable, "-c", source]


def test_the_services_play_a_game_and_keep_it_and_their_key_across_a_restart(tmp_path, postgres):
    """PostgreSQL's image sets its server up itself, so the tests' own server stands in for it."""
    ports = {"6379": str(free_port()), "8000": str(free_port()), "5432": str(postgres.port)}
    _, program, *flags = SERVICES["postgres"]["healthcheck"]["test"]
    subprocess.run([programs() / program, *(ports.get(it, it) for it in flags)], check=True)
    redis, web, worker = (Container(name, tmp_path, ports) for name in ("redis", "web", "worker"))
    second_worker = Container("worker", tmp_path, ports, replica=2)
    url = f"http://127.0.0.1:{ports['8000']}"
    with httpx.Client(base_url=url, timeout=30, trust_env=False, verify=False) as http, redis:
        assert not worker.is_ready()
        with Redis("127.0.0.1", port=int(ports["6379"])) as store:
            assert store.config_get("maxmemory") == {"maxmemory": str(2 * 2**30)}
        with together(web, worker, second_worker):
            game, players = seated(http, players=1, bots=["random"], bot_delay_ms=0, max_turns=6)
            assert play_on(game, players)["result"]
            replay, keys = players[0].see(f"{game}/replay"), players[0].see("/v1/keys")
            assert web.children("roost.server.worker") == []
            eventually(lambda: len(second_worker.children()) == len(QUEUES))
            with Redis("127.0.0.1", int(ports["6379"])) as store:
                eventually(lambda: not store.keys("roost:{p*}:game:*"))

            assert redis.stop() == 0
            assert [it.is_ready() for it in (redis, web, worker)] == [False] * 3
            assert web.stop() == 0
            redis.start()
            web.start()

            eventually(worker.is_ready)
            assert players[0].see(f"{game}/replay") == replay
            assert players[0].see("/v1/keys") == keys
    assert [file.name for file in tmp_path.glob("*/*.key")] == ["signing.key"]
    assert "Warning: Redis" not in web.log.read_text()


def test_a_setting_added_under_a_service_does_not_take_its_store_away():
    text = (ROOT / "docker-compose.yml").read_text()
    for name in ("web", "worker"):
        added = f"\n  {name}:\n    environment: {{ROOST_MAX_STREAMS: '9'}}\n"
        service = yaml.safe_load(text.replace(f"\n  {name}:\n", added))["services"][name]
        assert {*_environment(service)} == {"ROOST_MAX_STREAMS", *_environment(SERVICES[name])}
        assert _environment(service)["ROOST_REDIS_URL"] == "redis://redis:6379/0"


def test_the_image_keeps_its_data_folder_in_a_volume():
    dockerfile = (ROOT / "Dockerfile").read_text()
    [folder] = re.findall(r'"--data-dir", "(.+?)"', dockerfile)
    assert f"\nVOLUME {folder}\n" in dockerfile


def test_no_service_runs_as_root_and_only_the_web_is_published():
    last_user = re.findall(r"^USER (.+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[-1]
    for service in SERVICES.values():
        user = service.get("user", last_user if "build" in service else "root")
        assert user.split(":")[0] not in ("root", "0")
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]


def test_the_image_is_given_all_that_the_package_is_built_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {"pyproject.toml", "constraints.txt", project["project"]["readme"], *packages}
    needed.add("hatch_build.py")
    given = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)

    assert needed <= set(given)
