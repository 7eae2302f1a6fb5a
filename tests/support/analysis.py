"""Standing in for the analysis worker, where the service runs in the test's process."""

import threading
from unittest.mock import patch

from service.common.listener import Listener


def while_waiting(work):
    """In this context, a request of this thread calls `work` where it would wait for a worker."""
    own, wait = threading.get_ident(), Listener.wait

    def work_instead(listener, seconds):
        return work() if threading.get_ident() == own else wait(listener, seconds)

    return patch.object(Listener, "wait", work_instead)


def with_a_worker(world):
    return while_waiting(lambda: world.work(["analysis"]))
