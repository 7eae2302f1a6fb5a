"""The web server: gunicorn with gevent, run as a child process on a socket that it inherits."""

import gc
import logging
import sys
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication
from prometheus_client import multiprocess

from roost.server import metrics_folder
from roost.server.balancing import ConnectionCounts
from roost.server.supervisor import adopt
from service.settings import Settings

_CONNECTIONS_BESIDE_STREAMS = 3000


class WebServer(BaseApplication):  # type: ignore[misc]
    """A gunicorn application whose configuration comes from Roost's settings."""

    def __init__(self, settings: Settings, socket_fd: int, processes: int) -> None:
        self._settings = settings
        self.end_streams: Callable[[], None] = lambda: None  # `load` sets it; the worker calls it
        self.connection_counts = ConnectionCounts(processes)
        self._config = {
            "bind": f"fd://{socket_fd}",
            "workers": processes,
            "worker_class": "roost.server.gunicorn_worker.RoostWorker",
            "worker_connections": settings.max_streams + _CONNECTIONS_BESIDE_STREAMS,
            "keepalive": 30,  # also the time allowed for a request's headers
            "graceful_timeout": 2,
            "loglevel": "critical",  # its other messages can quote a request
            "sendfile": False,  # it would bypass the worker's time limit on writes
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
            "pre_fork": self._before_fork,
            "child_exit": self._after_exit,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._config.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Create the Flask app. This runs in each web process, after gevent has patched it."""
        try:
            from roost.server import application

            app, self.end_streams = application.start(self._settings)
        except Exception:  # gunicorn's own report is below its log level
            logging.getLogger("roost").exception("a web process cannot start")
            raise
        gc.freeze()  # or each full collection goes through all the modules, and every stream waits
        return app

    def _before_fork(self, arbiter: Any, worker: Any) -> None:
        metrics_folder.restore()
        taken = (other.index for other in arbiter.WORKERS.values())
        worker.index = self.connection_counts.free_index(taken)

    def _after_exit(self, _: Any, worker: Any) -> None:
        """Remove a dead process's connections from the counts, and its gauges from the metrics."""
        self.connection_counts.report(worker.index, None)
        multiprocess.mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    WebServer(adopt(), *map(int, sys.argv[1:])).run()
