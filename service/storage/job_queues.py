"""A look at RQ's queues from outside, for metrics. They may be on a server of their own."""

from contextlib import closing

from service.storage.redis import keys
from service.storage.redis.connection import Database
from service.storage.redis.servers import server_at
from service.storage.tasks import QUEUES, Queue


class JobQueues:
    def __init__(self, db: Database, queue_url: str | None) -> None:
        self._db = db
        self._queue_url = queue_url

    def lengths(self) -> dict[Queue, int]:
        """Return how many jobs wait in each queue."""
        commands = [("LLEN", f"rq:queue:{keys.rq_queue(queue)}") for queue in QUEUES]
        if self._queue_url:
            with closing(server_at(self._queue_url)) as server:
                lengths = server.batch(commands)
        else:
            lengths = self._db.batch(commands)
        return dict(zip(QUEUES, lengths, strict=True))
