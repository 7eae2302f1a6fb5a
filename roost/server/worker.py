"""The entry point of a worker process, which the supervisor starts for one queue."""

import os
import sys
import threading
from typing import cast

from roost.server.supervisor import adopt
from service.bootstrap import connect_child
from service.storage.tasks import Queue
from service.telemetry import logs
from workers.bootstrap import task_runner
from workers.worker import WorkerProcess

if __name__ == "__main__":
    settings, queue = adopt(), cast(Queue, sys.argv[1])
    if queue in ("search", "archive", "analysis"):
        os.nice(10)  # these get only the processor time that requests and clocks leave
    logs.log_to_stderr()
    service = connect_child(settings)
    store, url = service.store, settings.queue_url or settings.redis_url
    if queue == "archive":
        threading.Thread(target=store.archive_check.repeat_forever, daemon=True).start()
    runner = task_runner(service)
    WorkerProcess(queue, url, runner, store.schedule, store.notifications, store.clock).run()
