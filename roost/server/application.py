"""What runs inside one web process. Import this only after gevent has patched the process."""

import threading
from collections.abc import Callable

from flask import Flask

from service import bootstrap
from service.api.app import create_app
from service.settings import Settings
from service.telemetry import logs


def start(settings: Settings) -> tuple[Flask, Callable[[], None]]:
    """Start the background tasks. Return the app, and a function that ends its open streams."""
    logs.log_to_stderr()
    service = bootstrap.connect_child(settings)
    for task in (service.heartbeat, service.feed_trimmer):
        threading.Thread(target=task.run, daemon=True).start()
    return create_app(service), service.store.notifications.close
