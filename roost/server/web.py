"""The web server, run as a child: gunicorn with gevent, on a socket that it inherits."""

import gc
import signal
import sys
from typing import Any

from gunicorn.app.base import BaseApplication
from prometheus_client import multiprocess

from roost.server.supervisor import adopt
from service.settings import Settings

_CONNECTIONS_BESIDE_STREAMS = 3000


class _Web(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, socket_fd: int, processes: int) -> None:
        self._settings = settings
        self._config = {
            "bind": f"fd://{socket_fd}",
            "workers": processes,
            "worker_class": "gevent",
            "worker_connections": settings.max_streams + _CONNECTIONS_BESIDE_STREAMS,
            "keepalive": 30,  # also the time allowed for a request's headers
            "graceful_timeout": 2,
            "loglevel": "critical",  # its other messages can quote a request
            "forwarded_allow_ips": "",
            "control_socket_disable": True,
            "child_exit": _forget_gauges,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._config.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Run in each web process, whose imports must come after gevent's patching."""
        import gevent

        from roost.server import application, replies

        app, end_streams = application.start(self._settings)
        stop_accepting: Any = signal.getsignal(signal.SIGTERM)

        def stop(number: int, frame: Any) -> None:
            stop_accepting(number, frame)
            gevent.spawn(end_streams)

        signal.signal(signal.SIGTERM, stop)
        replies.install()
        # A request makes few cycles, and a full collection over thousands of streams is a pause.
        gc.freeze()
        gc.set_threshold(20_000, 20, 50)
        return app


def _forget_gauges(_: Any, worker: Any) -> None:
    multiprocess.mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    _Web(adopt(), *map(int, sys.argv[1:])).run()
