"""The manual's nginx configuration, with real nginx: at the root, and under a sub-path."""

import re
import shutil
import socket
import ssl
import subprocess
from urllib.parse import urljoin

import httpx
import pytest

from roost.client import Client
from tests.support import manual
from tests.support.api import frames, ok, seated
from tests.support.nodes import web_node
from tests.support.processes import Process, free_port

MANUAL = manual.page("deployment.md")
SERVER, SUB_PATH = re.findall(r"(?s)```nginx\n(.*?)```", MANUAL)
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx(Process):
    """Only the ports and the places of files differ from the manual."""

    def __init__(self, program, folder, server):
        self.port = free_port()
        server = server.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        server = server.replace("/etc/ssl/roost", str(folder))
        temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in TEMPORARY)
        config = folder / f"nginx-{self.port}.conf"
        config.write_text(
            f"daemon off; master_process off; pid {config}.pid; events {{}}\n"
            f"http {{ access_log off; {temporary}\n{server} }}"
        )
        super().__init__([program, "-e", "stderr", "-c", config], f"{config}.log")

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    certify = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out fullchain.pem"
    names = ["-subj", "/CN=roost", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*certify.split(), *names], cwd=folder, check=True, capture_output=True)
    with web_node(folder / "data", "--trusted-proxies", "127.0.0.1") as running:
        yield running


@pytest.fixture(scope="module", params=["/", "/roost/"])
def site(request, node):
    """An httpx client for the service's public address."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("this test needs nginx")
    folder, server = node.data_dir.parent, SERVER
    if request.param != "/":
        server = f"{SERVER[: SERVER.index('    location')]}{SUB_PATH}}}"
    with Nginx(program, folder, server.replace(":8000", f":{node.port}")) as nginx:
        trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
        url = f"https://127.0.0.1:{nginx.port}{request.param}"
        with httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=20) as http:
            yield http


@pytest.mark.parametrize("page", ["", "docs"])
def test_the_page_and_the_reference_find_all_their_files(site, page):
    answer = site.get(page)
    links = re.findall(r'(?:src|href)="([^"#]+)"', answer.text)
    files = [urljoin(str(answer.url), link) for link in links if not link.startswith("data:")]
    assert len(files) >= 3
    assert {site.get(url).status_code for url in files} == {200}
    assert all(url.startswith(str(site.base_url)) for url in files)


def test_a_stream_is_not_held_back(site):
    game, (ada, _) = seated(site)
    shown = ada.see(game)
    with site.stream("GET", f"{game}/stream", params={"after": shown["seq"]}) as stream:
        ok(ada.send(game, shown["legal"][0]))
        _, event = next(filter(None, frames(stream.iter_lines())))
    assert event["type"] == "moved"


def test_the_python_client_plays_and_follows_its_turns(site, node):
    trust = ssl.create_default_context(cafile=node.data_dir.parent / "fullchain.pem")
    with Client(str(site.base_url), transport=httpx.HTTPTransport(verify=trust)) as client:
        client.register(f"ada-{site.base_url.port}")
        game = client.create_game("piou-piou", [{}, {"bot": "random"}], first_seat=0)
        client.join(game["id"])
        turns = client.turns()
        turn = next(turns)
        turns.close()
        assert client.move(turn, turn["legal"][0])["seq"] > turn["seq"]


def test_the_operators_routes_are_hidden(site):
    for path in ("metrics", "readyz", "%72eadyz", "v1/../readyz"):
        assert site.get(path).status_code == 404
    assert site.get("healthz").status_code == 200
