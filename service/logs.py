"""Logging: one JSON object a line, so that no text can forge a line or drive a terminal."""

import json
import logging
import sys

from domain.instants import instant

_encode = json.JSONEncoder(check_circular=False).encode


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": instant(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["trace"] = self.formatException(record.exc_info)
        return _encode(line)


def log_to_stderr() -> None:
    # The logging cookbook's switches for what these lines do not show.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("roost").setLevel(logging.INFO)
