"""Real replicated Redis on loopback, under Sentinel or as a cluster, whose replicas can lag."""

import socket
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue

import redis

from tests.support.cluster import SHARES
from tests.support.nodes import together
from tests.support.processes import Process, RedisServer, eventually, free_port

CUT_OFF = float("inf")
SERVICE = "roost"

_DOWN_AFTER_MS = 1500


class Link:
    """A proxy for one server. It holds back what the server sends to replicas for `lag` seconds.

    What is still held back when the server dies is lost, as it would be in the server's buffers.
    What it sends to other clients goes through `rewrite`.
    """

    def __init__(self, server_port):
        self.lag = 0
        self.rewrite = lambda data: data
        self._server = ("127.0.0.1", server_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        held, is_replica, is_over = SimpleQueue(), threading.Event(), threading.Event()
        with client, suppress(OSError), socket.create_connection(self._server) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for work, *args in (
                (self._forward, client, server, is_replica),
                (self._deliver, client, held, is_over),
            ):
                threading.Thread(target=work, args=args, daemon=True).start()
            try:
                while data := server.recv(65536):
                    if is_replica.is_set():
                        held.put((time.monotonic(), data))
                    else:
                        client.sendall(self.rewrite(data))
            finally:
                is_over.set()
                held.put((0, b""))
                client.shutdown(socket.SHUT_RDWR)

    def _forward(self, client, server, is_replica):
        with suppress(OSError):
            while data := client.recv(65536):
                if b"\r\nPSYNC\r\n" in data:
                    is_replica.set()
                server.sendall(data)
        with suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)

    def _deliver(self, client, held, is_over):
        with suppress(OSError):
            while not is_over.is_set():
                came, data = held.get()
                while time.monotonic() < came + self.lag and not is_over.wait(0.005):
                    pass
                if not is_over.is_set():
                    client.sendall(data)


class Node(RedisServer):
    """A server that everybody reaches through its `link`."""

    def __init__(self, folder, *flags, program=None):
        super().__init__(folder, "--repl-diskless-sync-delay", 0, *flags)
        self.link = Link(self.port)
        self.command[0] = program or self.command[0]
        self.command += ["--replica-announce-port", str(self.link.port)]

    def info(self):
        return self.call("INFO", "replication")

    def is_primary(self):
        with suppress(redis.ConnectionError):  # Sentinel drops all clients of a server it promotes
            return self.info()["role"] == "master"
        return False

    def follow(self, primary):
        self.call("REPLICAOF", "127.0.0.1", primary.link.port)

    def is_in_step_with(self, primary):
        """Whether this replica has all that the primary had when asked."""
        with suppress(redis.RedisError):
            theirs, own = primary.info(), self.info()
            return (
                own.get("master_link_status") == "up"
                and theirs.get("slave0", {}).get("state") == "online"
                and theirs["master_repl_offset"] <= own["slave_repl_offset"]
            )
        return False


@contextmanager
def _running(nodes):
    with ExitStack() as stack:
        for node in nodes:
            stack.callback(node.link.close)
            # A primary that is asked to stop first waits for a replica that lags.
            node.command += ["--shutdown-timeout", "0"]
        yield stack.enter_context(together(*nodes))


@contextmanager
def primary_and_replica(folder, program=None, flags=()):
    nodes = [Node(folder / name, *flags, program=program) for name in "ab"]
    with _running(nodes) as (primary, replica):
        replica.follow(primary)
        eventually(lambda: replica.is_in_step_with(primary))
        # After the first copy, a primary sends no write for up to a second.
        primary.call("SET", "replicating", "yes")
        eventually(lambda: replica.call("EXISTS", "replicating"))
        primary.call("DEL", "replicating")
        yield primary, replica


class Sentinel(Process):
    def __init__(self, folder, primary, quorum, *lines):
        folder.mkdir(parents=True)
        self.port = free_port()
        settings = [
            f"port {self.port}",
            "bind 127.0.0.1",
            f'dir "{folder}"',
            f"sentinel monitor {SERVICE} 127.0.0.1 {primary.link.port} {quorum}",
            f"sentinel down-after-milliseconds {SERVICE} {_DOWN_AFTER_MS}",
            f"sentinel failover-timeout {SERVICE} 3000",
            *lines,
        ]
        (folder / "sentinel.conf").write_text("\n".join([*settings, ""]))
        command = [primary.command[0], folder / "sentinel.conf", "--sentinel"]
        super().__init__(command, folder / "sentinel.log")

    def is_ready(self):
        return "+slave" in self.log.read_text()


class UnderSentinel:
    """A primary, its replica and the Sentinels that watch them."""

    def __init__(self, stack, folder, sentinels):
        self.pairs = [stack.enter_context(primary_and_replica(folder))]
        primary, quorum = self.pairs[0][0], sentinels // 2 + 1
        watching = [Sentinel(folder / f"sentinel{n}", primary, quorum) for n in range(sentinels)]
        stack.enter_context(together(*watching))
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in watching)
        self.url = f"redis+sentinel://{hosts}/{SERVICE}"
        self.flags = ["--redis-url", self.url]

    def demote(self, old, new):
        """Do at once what Sentinel does to an old primary after some ten seconds."""
        old.follow(new)


class InCluster:
    """Three primaries with a replica each, and a plain Redis for the queue."""

    def __init__(self, stack, folder, program=None):
        nodes = [self._node(folder / f"node{n}", program) for n in range(6)]
        stack.enter_context(_running(nodes))
        queue = stack.enter_context(RedisServer(folder / "queue", "--appendonly", "no"))
        self.pairs = list(zip(nodes[:3], nodes[3:], strict=True))
        for epoch, node in enumerate(nodes, 1):
            node.call("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for (primary, _), share in zip(self.pairs, SHARES, strict=True):
            primary.call("CLUSTER", "ADDSLOTSRANGE", *share)
        for node in nodes[1:]:
            node.call("CLUSTER", "MEET", "127.0.0.1", nodes[0].link.port, nodes[0].bus_port)
        for node in nodes:
            eventually(lambda node=node: node.call("CLUSTER", "NODES").count(b"master") == 6)
        for primary, replica in self.pairs:
            replica.call("CLUSTER", "REPLICATE", primary.call("CLUSTER", "MYID"))
        for node in nodes:
            eventually(lambda node=node: node.call("CLUSTER", "NODES").count(b"slave") == 3)
            eventually(lambda node=node: b"cluster_state:ok" in node.call("CLUSTER", "INFO"))
        eventually(lambda: all(replica.is_in_step_with(it) for it, replica in self.pairs))
        self.url = f"redis://127.0.0.1:{nodes[0].link.port}"
        self.flags = ["--redis-url", self.url, "--queue-url", queue.url]

    def _node(self, folder, program):
        node = Node(folder, "--cluster-enabled", "yes", program=program)
        node.bus_port = free_port()
        settings = {
            "port": node.bus_port,
            "announce-port": node.link.port,
            "announce-bus-port": node.bus_port,
            "node-timeout": _DOWN_AFTER_MS,
            "replica-validity-factor": 0,
        }
        node.command += [w for name, it in settings.items() for w in (f"--cluster-{name}", str(it))]
        return node

    def demote(self, old, new):
        """An old primary learns from the other nodes that it has been replaced."""
