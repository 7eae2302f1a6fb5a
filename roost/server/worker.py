"""An RQ worker, run as a child."""

import os
import sys
from typing import cast

from roost.server.supervisor import adopt
from service import wiring
from service.store.due import Queue
from service.telemetry import logs
from workers.worker import work

if __name__ == "__main__":
    settings, queue = adopt(), cast(Queue, sys.argv[1])
    if queue in ("search", "ladders"):
        os.nice(10)  # thinking takes only the processor time that requests and clocks leave
    logs.log_to_stderr()
    work(wiring.connect_child(settings), queue)
