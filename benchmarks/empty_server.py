"""A bare Flask app under Roost's set-up of gunicorn and gevent. It takes a port and a folder."""

import gc
import os
import socket
import sys
from typing import Any

from roost.machine import cores
from roost.server import metrics_folder
from roost.server.web import WebServer
from service.settings import Settings


class EmptyServer(WebServer):
    def load(self) -> Any:
        from flask import Flask  # only after gevent has patched the process

        app = Flask(__name__)
        app.add_url_rule("/v1/games/<game>/commands", "move", lambda game: "{}", methods=["POST"])
        gc.freeze()
        return app


if __name__ == "__main__":
    port, os.environ[metrics_folder.VARIABLE] = sys.argv[1:]
    listener = socket.create_server(("127.0.0.1", int(port)))
    print("ready", flush=True)
    EmptyServer(Settings(""), listener.detach(), cores()).run()
