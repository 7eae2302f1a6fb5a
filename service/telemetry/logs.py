"""Logging: one JSON object a line, so that no text can forge a line or drive a terminal."""

import json
import logging
import os
import time
from contextlib import suppress
from typing import Any

from domain.log.timestamps import timestamp

_STDERR = 2

_encode = json.JSONEncoder(check_circular=False).encode
_log = logging.getLogger("roost")


class _JsonLines(logging.Handler):
    def handle(self, record: logging.LogRecord) -> bool:
        """Emit without the handler's lock, which would be gevent's. A line is one write."""
        self.emit(record)
        return True

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info
        fields = {"trace": logging.Formatter().formatException(error)} if error else {}
        _write(record.levelname.lower(), record.getMessage(), fields)


def log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_JsonLines()], force=True)
    _log.setLevel(logging.INFO)


def log_request(fields: dict[str, Any]) -> None:
    """Log a request. The line is written directly, as a log record would cost more than it."""
    if _log.isEnabledFor(logging.INFO):
        _write("info", "request", fields)


def _write(level: str, message: str, fields: dict[str, Any]) -> None:
    line = {"at": timestamp(time.time_ns() // 10**6), "level": level, "message": message, **fields}
    with suppress(OSError):  # a full disk or a closed pipe must not fail a request
        os.write(_STDERR, f"{_encode(line)}\n".encode())
