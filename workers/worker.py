"""An RQ worker for one queue, with the dispatcher beside it."""

import logging
import socket
import time
from collections.abc import Iterable
from contextlib import closing, suppress

import rq
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq.job import Job
from rq.serializers import JSONSerializer

from service.settings import Settings
from service.store import keys
from service.store.database import Unavailable
from service.store.due import Queue
from service.store.hub import Listener
from service.store.opening import server_at
from service.wiring import Service
from workers import jobs
from workers.dispatcher import dispatch

_HEARTBEAT_SECONDS = 10
ALIVE_SECONDS = 30
_RETRY_SECONDS = 0.25

_log = logging.getLogger("roost")


def rq_queue(queue: Queue, connection: Redis) -> rq.Queue:
    return rq.Queue(keys.rq_queue(queue), connection, serializer=JSONSerializer)


def idle_queues(settings: Settings, queues: Iterable[Queue]) -> list[Queue]:
    """Those on which no worker of this machine has lately looked for work."""
    with closing(server_at(settings.queue_url or settings.redis_url)) as server:
        return [queue for queue in queues if not server.call("EXISTS", _alive_key(queue))]


def _alive_key(queue: Queue) -> str:
    return keys.worker_alive(queue, socket.gethostname())


class Worker(rq.SimpleWorker):
    """It does not fork, and it dispatches only while idle, so that no lease runs out in a queue."""

    def __init__(self, service: Service, queue: Queue, connection: Redis, calls: Listener) -> None:
        super().__init__(
            [rq_queue(queue, connection)], connection=connection, serializer=JSONSerializer
        )
        self._service = service
        self._queue: Queue = queue
        self._calls = calls
        self._next_beat = 0.0

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, rq.Queue] | None:
        """RQ's own waits on the queue alone, and backs off for up to a minute after an outage."""
        [queue] = self.queues
        while True:
            try:
                pause = 0 if queue.count else dispatch(self._service, self._queue, queue)
                if time.monotonic() >= self._next_beat:
                    self.heartbeat()
                    self.connection.set(_alive_key(self._queue), "", ex=ALIVE_SECONDS)
                    self._next_beat = time.monotonic() + _HEARTBEAT_SECONDS
                if pause:
                    self._calls.wait(pause)
                elif found := rq.Queue.dequeue_any(
                    [queue], None, self.connection, serializer=JSONSerializer
                ):
                    return found
            except (Unavailable, RedisError):
                time.sleep(_RETRY_SECONDS)

    def subscribe(self) -> None:
        """Nobody sends these workers commands, and the listening thread would slow a stop."""

    def _install_signal_handlers(self) -> None:
        """A job may be cut off at any point, so a signal simply ends the process."""


def work(service: Service, queue: Queue) -> None:
    """Work until the process is ended, through any outage of the store or the queue."""
    jobs.SERVICE.set(service)
    url = service.settings.queue_url or service.settings.redis_url
    with service.hub.listen(keys.due_channel(queue)) as calls:
        while True:
            connection = Redis.from_url(url, protocol=2, retry=Retry(NoBackoff(), 0))
            has_worked = False
            # RQ quits when Redis fails it in the middle of a job.
            with suppress(RedisError), connection:
                _shorten_timeouts(worker := Worker(service, queue, connection, calls))
                has_worked = True
                worker.work(logging_level="CRITICAL")
            if has_worked:
                _log.warning("the %s worker lost its queue, and is starting again", queue)
            time.sleep(1)


def _shorten_timeouts(worker: Worker) -> None:
    """RQ allows minutes for a reply, to block on the queue. This worker never does."""
    pool = worker.connection.connection_pool
    pool.connection_kwargs.update(socket_timeout=2, socket_connect_timeout=2)
    pool.disconnect()
    pool.reset()
