"""A worker process for one queue: RQ's own worker, and a dispatcher in a thread beside it."""

import logging
import socket
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

import rq
from redis import Redis, RedisError
from rq.serializers import JSONSerializer

from service.errors import StoreUnavailable
from service.settings import Settings
from service.storage.clock import Clock
from service.storage.notifications import Notifications
from service.storage.redis import keys
from service.storage.redis.endpoints import Endpoint
from service.storage.redis.failures import explain
from service.storage.redis.servers import server_at
from service.storage.schedule import ScheduleRepository
from service.storage.tasks import Queue
from workers import jobs
from workers.dispatcher import Dispatcher
from workers.handlers import TaskRunner

ALIVE_SECONDS = 30
"""A worker that has not looked for work for this long fails `roost worker --check`."""

_RETRY_SECONDS = 0.25
_REPLY_SECONDS = 2
_JOB_SECONDS = 60
_HANDOVER_SECONDS = 0.05
"""How long the dispatcher gives a worker to take a job before it looks at the queue again."""
_EXTRA_TASKS_SECONDS = 1
_LINGER_SECONDS = 0.05
"""A job also takes the tasks that become due while it runs, unless none does for this long."""
_WORKER_TTL = 20
"""RQ derives its timeouts from this: it blocks on the queue for 5 s, and waits 15 s for a reply."""

_log = logging.getLogger("roost")


def rq_queue(queue: Queue, connection: Redis) -> rq.Queue:
    return rq.Queue(keys.rq_queue(queue), connection, serializer=JSONSerializer)


def idle_queues(settings: Settings, queues: Iterable[Queue]) -> list[Queue]:
    """Return the queues on which no worker of this machine has lately looked for work."""
    with closing(server_at(settings.queue_url or settings.redis_url)) as server:
        return [queue for queue in queues if not server.call("EXISTS", _alive_key(queue))]


def _alive_key(queue: Queue) -> str:
    return keys.worker_alive(queue, socket.gethostname())


def _connect(url: str) -> Redis:
    return Redis(connection_pool=Endpoint(url, _REPLY_SECONDS).pool())


class WorkerProcess:
    """The dispatcher enqueues a job only while the worker is idle, so no lease ends in a queue."""

    def __init__(
        self,
        queue: Queue,
        queue_url: str,
        runner: TaskRunner,
        schedule: ScheduleRepository,
        notifications: Notifications,
        clock: Clock,
    ) -> None:
        self._queue: Queue = queue
        self._queue_url = queue_url
        self._runner = runner
        self._notifications = notifications
        self._dispatcher = Dispatcher(schedule, clock, self._enqueue)
        # The same choice of tasks, but run at once instead of through RQ.
        self._within_job = replace(self._dispatcher, enqueue=runner.run)
        self._jobs = rq_queue(queue, _connect(queue_url))
        self._busy = threading.Lock()
        self._job_done = threading.Event()
        self._alive_at = 0.0
        self._losses: set[str] = set()

    def run(self) -> None:
        """Work until a signal comes, or Redis fails in a job. The supervisor starts a new one."""
        jobs.RUN_TASKS.set(self._run_tasks)
        worker = self._create_worker()
        worker.max_connection_wait_time = 1.0  # RQ would wait up to a minute after an outage
        worker.log.addFilter(self._report_what_rq_caught)
        threading.excepthook = self._report_ended_thread
        threading.Thread(target=self._dispatch_forever, daemon=True).start()
        try:
            worker.work(logging_level="ERROR")
        except RedisError as error:
            self._report_loss(error)

    def _report_what_rq_caught(self, _: logging.LogRecord) -> bool:
        """Replace RQ's messages with ours. It catches Redis's errors, and logs as it does so."""
        if isinstance(error := sys.exc_info()[1], RedisError):
            self._report_loss(error)
        return False

    def _report_ended_thread(self, ended: threading.ExceptHookArgs) -> None:
        """Log why RQ's listener for commands has ended. Roost sends it none, so work goes on."""
        if isinstance(ended.exc_value, RedisError):
            self._report_loss(ended.exc_value)
        else:
            _log.error("a thread of the %s worker failed", self._queue, exc_info=ended.exc_value)

    def _report_loss(self, error: Exception) -> None:
        """Log why the queue or the store fails, once for each cause until it works again."""
        lost = "its queue" if isinstance(error, RedisError) else "the store"
        if (loss := f"{lost}: {explain(error)}") not in self._losses:
            self._losses.add(loss)
            _log.warning("the %s worker lost %s", self._queue, loss)

    def _create_worker(self) -> rq.SimpleWorker:
        """Wait until the queue answers. A `SimpleWorker` does not fork, so caches last."""
        connection = _connect(self._queue_url)
        while True:
            try:
                return rq.SimpleWorker(
                    [rq_queue(self._queue, connection)],
                    connection=connection,
                    serializer=JSONSerializer,
                    worker_ttl=_WORKER_TTL,
                )
            except RedisError as error:
                self._report_loss(error)
                time.sleep(_RETRY_SECONDS)

    def _run_tasks(self, queue: Queue, names: list[str]) -> None:
        try:
            with self._busy:
                self._runner.run(queue, names)
                self._run_following_tasks()
        finally:
            self._job_done.set()

    def _run_following_tasks(self) -> None:
        """Go on with the tasks that fall due meanwhile. A new job costs some 60 Redis commands."""
        stop = time.monotonic() + _EXTRA_TASKS_SECONDS
        with self._notifications.due_work(self._queue) as listener:
            while time.monotonic() < stop:
                if pause := self._within_job.dispatch(self._queue):
                    is_woken = listener.wait(min(pause, _LINGER_SECONDS))
                    if not is_woken and pause > _LINGER_SECONDS:
                        return

    def _dispatch_forever(self) -> None:
        with self._notifications.due_work(self._queue) as listener:
            while True:
                try:
                    with self._busy:
                        self._job_done.clear()
                    self._report_alive()
                    if pause := 0 if self._jobs.count else self._dispatcher.dispatch(self._queue):
                        listener.wait(pause)
                    else:
                        self._job_done.wait(_HANDOVER_SECONDS)
                    self._losses.clear()
                except (StoreUnavailable, RedisError) as error:
                    self._report_loss(error)
                    time.sleep(_RETRY_SECONDS)
                except Exception:
                    _log.exception("the %s dispatcher failed, and tries again", self._queue)
                    time.sleep(1)

    def _enqueue(self, queue: Queue, names: list[str]) -> None:
        self._jobs.enqueue(
            jobs.do_due,
            queue,
            names,
            description=queue,
            job_timeout=_JOB_SECONDS,
            ttl=_JOB_SECONDS,
            result_ttl=0,
            failure_ttl=3600,
        )

    def _report_alive(self) -> None:
        if time.monotonic() >= self._alive_at:
            self._jobs.connection.set(_alive_key(self._queue), "", ex=ALIVE_SECONDS)
            self._alive_at = time.monotonic() + ALIVE_SECONDS / 3
