"""A real Redis Cluster of three primaries, on loopback."""

from contextlib import contextmanager

from redis.crc import key_slot

from tests.support.nodes import together
from tests.support.processes import RedisServer, eventually, free_port

SHARES = [(0, 5460), (5461, 10922), (10923, 16383)]


class ClusterNode(RedisServer):
    def __init__(self, folder):
        self.bus_port = free_port()
        cluster = "--cluster-enabled", "yes", "--cluster-port", self.bus_port
        super().__init__(folder, *cluster, "--repl-diskless-sync-delay", 0)

    @property
    def id(self):
        return self.call("CLUSTER", "MYID").decode()

    def sees_a_whole_cluster(self):
        about = self.call("CLUSTER", "INFO")
        return b"cluster_state:ok" in about and b"cluster_known_nodes:3" in about


@contextmanager
def three_primaries(folder):
    with together(*(ClusterNode(folder / f"primary{n}") for n in range(3))) as primaries:
        for epoch, (primary, share) in enumerate(zip(primaries, SHARES, strict=True), 1):
            primary.call("CLUSTER", "ADDSLOTSRANGE", *share)
            primary.call("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for number, primary in enumerate(primaries):
            other = primaries[number - 1]
            primary.call("CLUSTER", "MEET", "127.0.0.1", other.port, other.bus_port)
        eventually(lambda: all(primary.sees_a_whole_cluster() for primary in primaries))
        yield primaries


def owner(primaries, key):
    slot = key_slot(key.encode())
    for first, last, (_, port, *_), *_ in primaries[0].call("CLUSTER", "SLOTS"):
        if first <= slot <= last:
            return next(primary for primary in primaries if primary.port == port)
    raise LookupError(key)


class Migration:
    """The steps by which `redis-cli --cluster reshard` moves a key's slot to another primary."""

    def __init__(self, primaries, key):
        self.primaries, self.slot = primaries, key_slot(key.encode())
        self.source = owner(primaries, key)
        self.target = primaries[primaries.index(self.source) - 1]
        self.target.call("CLUSTER", "SETSLOT", self.slot, "IMPORTING", self.source.id)
        self.source.call("CLUSTER", "SETSLOT", self.slot, "MIGRATING", self.target.id)

    def move(self, *keys):
        self.source.call("MIGRATE", "127.0.0.1", self.target.port, "", 0, 10_000, "KEYS", *keys)

    def finish(self):
        while keys := self.source.call("CLUSTER", "GETKEYSINSLOT", self.slot, 3):
            self.move(*keys)
        others = [p for p in self.primaries if p is not self.target]
        for primary in (self.target, *others):
            primary.call("CLUSTER", "SETSLOT", self.slot, "NODE", self.target.id)
