"""Opening the store, and all its repositories."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from service.errors import StartupError, StoreUnavailable
from service.settings import Settings
from service.storage.clock import Clock
from service.storage.counters import CounterRepository
from service.storage.disputes import DisputeRepository
from service.storage.game_index import GameIndex
from service.storage.games import GameRepository
from service.storage.heartbeats import HeartbeatRepository
from service.storage.idempotency import IdempotencyRepository
from service.storage.job_queues import JobQueues
from service.storage.ladders import LadderRepository
from service.storage.lateness import LatenessRepository
from service.storage.notifications import Notifications
from service.storage.players import PlayerRepository
from service.storage.public_keys import PublicKeyRepository
from service.storage.rebuilder import Rebuilder
from service.storage.redis import servers
from service.storage.redis.backfill import backfill_once
from service.storage.redis.cluster import Cluster
from service.storage.redis.connection import Database
from service.storage.schedule import ScheduleRepository


class Store:
    """The repositories, on one connection. Use cases are given single ones, never the whole."""

    def __init__(self, db: Database, settings: Settings, clock: Clock | None = None) -> None:
        self._db = db
        self.clock = clock or Clock(db)
        self.counters = CounterRepository(db)
        self.disputes = DisputeRepository(db, self.clock)
        self.game_index = GameIndex(db)
        self.games = GameRepository(db)
        self.heartbeats = HeartbeatRepository(db)
        self.idempotency = IdempotencyRepository(db)
        self.job_queues = JobQueues(db, settings.queue_url)
        self.ladders = LadderRepository(db, self.clock)
        self.lateness = LatenessRepository(db)
        self.notifications = Notifications(db)
        self.players = PlayerRepository(db)
        self.public_keys = PublicKeyRepository(db)
        self.rebuilder = Rebuilder(db, self.clock)
        self.schedule = ScheduleRepository(db)

    @classmethod
    def open(cls, settings: Settings) -> "Store":
        """Connect to the store, and check that this version of Roost can use it."""
        db = servers.open_database(settings.redis_url)
        backfill_once(db)
        return cls(db, settings)

    @classmethod
    def reopen(cls, settings: Settings) -> "Store":
        """Use a store that a parent process has checked. It may be down at the moment."""
        return cls(servers.reopen_database(settings.redis_url, settings.primaries), settings)

    def inspect(
        self, settings: Settings, needs_queue: bool, say: Callable[[str], None]
    ) -> Settings:
        """Warn of unsafe Redis settings, and check the server that RQ will use.

        Return the settings for child processes, which name a cluster's primaries: with those, a
        child can start while the node in the URL is down.
        """
        for warning in servers.durability_warnings(self._db):
            say(f"Warning: {warning}.")
        cluster = self._db if isinstance(self._db, Cluster) else None
        queue_is_cluster = _is_cluster(settings.queue_url) if settings.queue_url else bool(cluster)
        if queue_is_cluster and needs_queue:
            raise StartupError("RQ cannot run on a Redis Cluster; give --queue-url, a plain Redis")
        return replace(settings, primaries=tuple(cluster.refresh_slots()) if cluster else ())

    def close(self) -> None:
        for server in self._db.servers():
            server.close()


def is_loading(url: str) -> bool:
    """Return whether a server is still reading its data. Raise `StoreUnavailable` if it is down."""
    with closing(servers.server_at(url)) as server:
        return servers.info(server)["loading"] != "0"


def shut_down(url: str) -> None:
    """Ask a server to stop, if it answers. Its append-only file already holds every write."""
    with closing(servers.server_at(url)) as server, suppress(StoreUnavailable):
        server.call("SHUTDOWN", "NOSAVE")


def _is_cluster(url: str) -> bool:
    try:
        with closing(servers.server_at(url)) as server:
            return servers.info(server).get("cluster_enabled") == "1"
    except StoreUnavailable as error:
        message = f"cannot use Redis at {servers.without_password(url)}: {error.cause}"
        raise StartupError(message) from error
