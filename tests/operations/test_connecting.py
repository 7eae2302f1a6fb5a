"""TLS, and the causes that start-up and the workers give when Redis cannot be used."""

import subprocess
from contextlib import closing

import pytest

from service.errors import StartupError
from service.storage.redis.servers import open_database
from tests.support.cluster import ClusterNode
from tests.support.nodes import Worker
from tests.support.processes import RedisServer, eventually, free_port


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A folder with a certificate for the name localhost, and for no IP address."""
    folder = tmp_path_factory.mktemp("tls")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key -out cert"
    subprocess.run(f"{request} {names}".split(), cwd=folder, check=True, capture_output=True)
    return folder


def _with_tls(server, files):
    server.tls_port = free_port()
    settings = {
        "port": server.tls_port,
        "cert-file": files / "cert",
        "key-file": files / "key",
        "ca-cert-file": files / "cert",
    }
    server.command += [w for name, it in settings.items() for w in (f"--tls-{name}", str(it))]
    return server


@pytest.fixture(scope="module")
def redis(files):
    with _with_tls(RedisServer(files / "redis"), files) as server:
        yield server


TRUST = "ssl_ca_certs={files}/cert"
OWN = "ssl_certfile={files}/cert&ssl_keyfile={files}/key"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (f"rediss://localhost:{{tls}}?{OWN}", "certificate was refused .self.signed"),
        (f"rediss://127.0.0.1:{{tls}}?{TRUST}&{OWN}", "certificate was refused .IP address mis"),
        (f"rediss://localhost:{{tls}}?{TRUST}", "client certificate.*ssl_certfile"),
        ("rediss://localhost:{tls}?ssl_ca_certs={files}/none", "cannot be opened .No such file"),
        ("rediss://localhost:{tls}?ssl_ca_certs={files}/key", "not a valid certificate or key"),
        ("rediss://localhost:{plain}", "TLS.*use redis://"),
        ("redis://localhost:{tls}", "if it has TLS, use rediss://"),
        ("redis://localhost:{plain}?colour=red", "is not a Redis URL"),
    ],
)
def test_a_failure_to_connect_names_its_cause(redis, files, url, cause):
    with pytest.raises(StartupError, match=cause):
        open_database(url.format(tls=redis.tls_port, plain=redis.port, files=files))


def test_a_url_may_ask_for_protocol_3(redis, files):
    url = f"rediss://localhost:{redis.tls_port}?protocol=3&{TRUST}&{OWN}".format(files=files)
    with closing(open_database(url)) as db:
        assert db.call("CONFIG", "GET", "appendonly") == [b"appendonly", b"yes"]


def test_a_cluster_that_announces_addresses_may_be_certified_by_name(files, tmp_path):
    node = _with_tls(ClusterNode(tmp_path), files)
    node.command += ["--tls-cluster", "yes", "--cluster-announce-ip", "127.0.0.1"]
    with node:
        node.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: b"cluster_state:ok" in node.call("CLUSTER", "INFO"))

        db = open_database(f"rediss://localhost:{node.tls_port}?{TRUST}&{OWN}".format(files=files))

        assert db.refresh_slots() == [("127.0.0.1", node.tls_port)]
        assert db.call("SET", "key", "value") == b"OK"
        for server in db.servers():
            server.close()


def test_a_worker_says_why_it_lost_its_queue(redis, tmp_path):
    flags = "--redis-url", redis.url, "--queue", "bots"
    with (
        RedisServer(tmp_path / "queue") as queue,
        Worker(tmp_path / "worker.log", *flags, "--queue-url", queue.url) as worker,
    ):
        eventually(lambda: queue.call("INFO")["blocked_clients"])

        with closing(open_database(queue.url)) as admin:
            admin.batch(
                [("CONFIG", "SET", "requirepass", "new"), ("CLIENT", "KILL", "TYPE", "normal")]
            )

        eventually(lambda: "lost its queue: it refused the password" in worker.log.read_text())
