"""Opening the store, and all its repositories."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import replace

from domain.text import count_of
from service.errors import StoreUnavailable
from service.settings import Settings
from service.storage.admin_log import AdminLog
from service.storage.analyses import AnalysisRepository
from service.storage.archive import Archive
from service.storage.archive_check import ArchiveCheck
from service.storage.attendance import AttendanceRepository
from service.storage.audits import AuditRepository
from service.storage.capacity import Capacity
from service.storage.clock import Clock
from service.storage.counters import CounterRepository
from service.storage.disputes import DisputeRepository
from service.storage.faults import FaultRepository
from service.storage.feed import FeedRepository
from service.storage.game_index import GameIndex
from service.storage.game_mover import GameMover
from service.storage.games import GameRepository
from service.storage.heartbeats import HeartbeatRepository
from service.storage.idempotency import IdempotencyRepository
from service.storage.job_queues import JobQueues
from service.storage.ladders import LadderRepository
from service.storage.lateness import LatenessRepository
from service.storage.lookalikes import LookalikeIndex
from service.storage.matches import MatchRepository
from service.storage.notifications import Notifications
from service.storage.players import PlayerRepository
from service.storage.public_keys import PublicKeyRepository
from service.storage.rebuilder import Rebuilder
from service.storage.redis import servers
from service.storage.redis.backfill import backfill_once
from service.storage.redis.cluster import Cluster
from service.storage.redis.connection import Database
from service.storage.schedule import ScheduleRepository
from service.storage.submissions import SubmissionRepository


class Store:
    """The repositories, on one connection. Use cases are given single ones, never the whole."""

    def __init__(self, db: Database, settings: Settings, clock: Clock | None = None) -> None:
        self._db = db
        self.clock = clock or Clock(db)
        self.admin_log = AdminLog(db, self.clock)
        self.archive = Archive(db, settings.archive_url)
        self.attendance = AttendanceRepository(db)
        self.audits = AuditRepository(db)
        self.capacity = Capacity(db)
        self.analyses = AnalysisRepository(db, self.capacity)
        self.counters = CounterRepository(db)
        self.disputes = DisputeRepository(db, self.clock)
        self.faults = FaultRepository(db)
        self.feed = FeedRepository(db)
        self.game_index = GameIndex(db, self.archive)
        self.game_mover = GameMover(db, self.archive)
        self.games = GameRepository(db, self.archive)
        self.heartbeats = HeartbeatRepository(db)
        self.idempotency = IdempotencyRepository(db)
        self.job_queues = JobQueues(db, settings.queue_url)
        self.ladders = LadderRepository(db, self.clock)
        self.archive_check = ArchiveCheck(db, self.archive, self.ladders)
        self.lateness = LatenessRepository(db)
        self.matches = MatchRepository(db)
        self.lookalikes = LookalikeIndex(db)
        self.notifications = Notifications(db)
        self.players = PlayerRepository(db)
        self.public_keys = PublicKeyRepository(db)
        self.rebuilder = Rebuilder(db, self.archive, self.clock)
        self.submissions = SubmissionRepository(db)
        archive_after = settings.archive_after * 1000 if settings.archive_url else None
        self.schedule = ScheduleRepository(db, archive_after)

    @classmethod
    def open(cls, settings: Settings, ensure_running: Callable[[], None] | None = None) -> "Store":
        """Connect to the store, and check that this version of Roost can use it.

        With `ensure_running`, a call waits for that and is sent again if the store has stopped.
        """
        url, replicas = settings.redis_url, settings.wait_for_replicas
        db = servers.open_database(
            url, replicas, on_disk=settings.waits_for_disk, ensure_running=ensure_running
        )
        backfill_once(db)
        return cls(db, settings)

    @classmethod
    def reopen(cls, settings: Settings) -> "Store":
        """Use a store that a parent process has checked. It may be down at the moment."""
        url, replicas = settings.redis_url, settings.wait_for_replicas
        on_disk = settings.waits_for_disk
        db = servers.reopen_database(url, settings.primaries, replicas, on_disk=on_disk)
        return cls(db, settings)

    def inspect(
        self, settings: Settings, needs_queue: bool, say: Callable[[str], None]
    ) -> Settings:
        """Warn of unsafe Redis settings, and check the ACL, the archive and RQ's server.

        Return the settings for child processes, which name a cluster's primaries: with those, a
        child can start while the node in the URL is down.
        """
        url, replicas = settings.redis_url, settings.wait_for_replicas
        servers.check_store_rights(self._db, url, replicas, on_disk=settings.waits_for_disk)
        if replicas and not settings.waits_for_disk:
            say(
                f"Each write waits for the memory of {count_of(replicas, 'replica')}, and not for "
                "the disk. A fail-over to a replica that has confirmed it loses nothing, but a "
                "restart of Redis or a power cut can lose acknowledged moves."
            )
        for warning in servers.durability_warnings(self._db, replicas):
            say(f"Warning: {warning}.")
        if needs_queue or settings.queue_url:
            servers.check_queue(settings.queue_url or url, for_workers=needs_queue)
        if not settings.archive_url:
            say("There is no --archive-url, so nothing is archived: every game stays in Redis.")
        for line in self.archive_check.at_start():
            say(line)
        cluster = self._db if isinstance(self._db, Cluster) else None
        return replace(settings, primaries=tuple(cluster.refresh_slots()) if cluster else ())

    def close(self) -> None:
        self.archive.close()
        for server in self._db.servers():
            server.close()


def explaining_failures(url: str) -> AbstractContextManager[None]:
    """Turn a failure of the Redis at `url` into a `StartupError` that names its cause."""
    return servers.explaining_failures(url)


def is_loading(url: str) -> bool:
    """Return whether a server is still reading its data. Raise `StoreUnavailable` if it is down."""
    with closing(servers.server_at(url)) as server:
        return servers.info(server)["loading"] != "0"


def shut_down(url: str) -> None:
    """Ask a server to stop, if it answers. Its append-only file already holds every write."""
    with closing(servers.server_at(url)) as server, suppress(StoreUnavailable):
        server.call("SHUTDOWN", "NOSAVE")
