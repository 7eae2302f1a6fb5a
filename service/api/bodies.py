"""Reading a request's body: bounded in size, time and nesting, and whatever its Content-Type."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import gevent
import orjson
from flask import Request

from service.errors import RequestError

BODY_LIMIT = 64 * 1024
REPLAY_LIMIT = 16 * 1024 * 1024

_DEEPEST = 16
_SECONDS_A_BODY = 10
_SECONDS_A_REPLAY = 60


def read_bytes(request: Request, limit: int, on_part: Callable[[int], None] | None = None) -> bytes:
    """Read a body of at most `limit` bytes. `on_part` is told the size of each part read."""
    declared = request.content_length
    if (declared or 0) > limit:
        raise _too_large(limit)
    seconds = _SECONDS_A_BODY if limit <= BODY_LIMIT else _SECONDS_A_REPLAY
    too_slow = RequestError(
        "bad_json", f"the body did not arrive within {seconds} s; send it again"
    )
    raw = bytearray()
    under_gevent = "gunicorn.socket" in request.environ
    with gevent.Timeout(seconds, too_slow) if under_gevent else nullcontext():
        while len(raw) != declared and len(raw) <= limit and (part := _read_part(request)):
            if on_part:
                on_part(len(part))
            raw += part
    if len(raw) > limit:
        raise _too_large(limit)
    return bytes(raw)


def _read_part(request: Request) -> bytes:
    try:
        return request.stream.read(BODY_LIMIT + 1)
    except RequestError:
        raise
    except Exception:  # each server has errors of its own for broken framing
        raise RequestError(
            "bad_json", "the body was cut off or badly chunked; send it again"
        ) from None


def read_json(request: Request) -> Any:
    """Read a JSON body. An empty body stands for an empty object."""
    raw = read_bytes(request, BODY_LIMIT)
    try:
        text = raw.decode(json.detect_encoding(raw))
        value = orjson.loads(text) if text.strip() else {}
    except UnicodeDecodeError:
        raise RequestError("bad_json", "the body is not UTF-8 text; send JSON in UTF-8") from None
    except orjson.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        detail = f"the body is not JSON ({error.msg}, at {where}); check its quotes and commas"
        raise RequestError("bad_json", detail) from None
    if text.count("[") + text.count("{") > _DEEPEST and _is_deeper(value, _DEEPEST):
        raise RequestError(
            "bad_json", f"the body is nested more than {_DEEPEST} deep; no request is"
        )
    return value


def _is_deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(member, depth - 1) for member in members)


def _too_large(limit: int) -> RequestError:
    size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
    return RequestError("too_large", f"the body is larger than the limit of {size}")
