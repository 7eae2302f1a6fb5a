"""Keeps a browser's EventSource alive through a passing error.

An EventSource reconnects when a stream ends, but gives up for good on any status other than 200.
So it gets a 429 or a 503 as a short stream, which says when to come back.
"""

from flask import Response, request

from service.api import streaming


def ask_to_retry(response: Response) -> Response:
    """Turn a passing error into a stream, if an EventSource asked. Other answers are unchanged."""
    if response.status_code in (429, 503) and _is_event_source():
        seconds = int(response.headers.get("Retry-After", 1))
        problem = response.get_data().strip()
        response.set_data(b"retry: %d\nevent: problem\ndata: %b\n\n" % (seconds * 1000, problem))
        response.status_code, response.mimetype = 200, streaming.MEDIA_TYPE
        response.headers["Cache-Control"] = "no-store"
    return response


def _is_event_source() -> bool:
    """Return whether this is a public stream, with the headers that an EventSource always sends.

    A player's streams are left out: they need a token, which an EventSource cannot send.
    """
    return (
        request.endpoint in ("play.stream", "feed.feed_stream")
        and request.headers.get("Accept") == streaming.MEDIA_TYPE
        and request.headers.get("Cache-Control") == "no-cache"
    )
