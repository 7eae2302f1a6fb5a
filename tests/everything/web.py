"""Sends requests to a WSGI app with no socket between, and records which routes were driven."""

import io
import sys
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode

import orjson


@dataclass
class Request:
    """`route` is as the OpenAPI document has it, and `subject` fills its first `{…}`.

    `submission` fills the second.
    """

    route: str
    subject: str | None = None
    body: object = None
    query: dict = field(default_factory=dict)
    key: str | None = None
    invite: str | None = None
    entrant: str | None = None
    file: bytes | None = None
    submission: str = ""

    @property
    def line(self):
        before, _, rest = self.route.partition("{")
        return (
            before
            + (self.subject or "")
            + rest.partition("}")[2].format(submission=self.submission)
        )

    def __str__(self):
        query = f"?{urlencode(self.query)}" if self.query else ""
        body = "" if self.body is None else f" {orjson.dumps(self.body).decode()[:300]}"
        return self.line + query + body + (f" key={self.key}" if self.key else "")


class Answer:
    """An answer. A stream of events stays open until `close`, and is read with `messages`."""

    def __init__(self, status, headers, chunks):
        self.status, self.headers, self._chunks = status, headers, chunks
        self.is_stream = headers.get("Content-Type", "").startswith("text/event-stream")
        self.content, self.has_ended = b"", False
        self.last_id = None
        self.changed = []
        """What the request changed in the store, once a run has looked."""
        if self.is_stream:
            self._reader, self._has_begun = iter(chunks), False
        else:
            self.content = b"".join(chunks)
            self.close()

    @property
    def ok(self):
        return self.status < 300

    @property
    def text(self):
        return self.content.decode(errors="replace")

    @cached_property
    def json(self):
        is_json = self.headers.get("Content-Type", "").partition(";")[0].endswith("json")
        return orjson.loads(self.content) if is_json else None

    def messages(self, heartbeats=1, enough=None):
        """Read until there are `enough` messages, the stream ends, or it has idled for so long."""
        found = []
        while heartbeats and (enough is None or len(found) < enough):
            chunk = next(self._reader, None)
            if chunk is None:
                self.has_ended = True
                break
            lines = chunk.splitlines()
            found += [orjson.loads(line[6:]) for line in lines if line.startswith(b"data: ")]
            ids = [line[4:].decode() for line in lines if line.startswith(b"id: ")]
            self.last_id = ids[-1] if ids else self.last_id
            if chunk.startswith(b":") and self._has_begun:
                heartbeats -= 1
            self._has_begun = True
        return found

    def close(self):
        if hasattr(self._chunks, "close"):
            self._chunks.close()


def send(app, request, token, address, driven):
    """Return the app's answer, and count a success in `driven`."""
    method, path = request.line.split(" ", 1)
    body = b"" if request.body is None else orjson.dumps(request.body)
    if request.file:
        part = b'Content-Disposition: form-data; name="file"; filename="bot.py"'
        body = b"--edge\r\n%b\r\n\r\n%b\r\n--edge--\r\n" % (part, request.file)
    environ = {
        "REQUEST_METHOD": method,
        "PATH_INFO": path.encode().decode("latin-1"),
        "QUERY_STRING": urlencode(request.query),
        "CONTENT_LENGTH": str(len(body)),
        "REMOTE_ADDR": address,
        "SERVER_NAME": "roost.test",
        "SERVER_PORT": "80",
        "SERVER_PROTOCOL": "HTTP/1.1",
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.url_scheme": "http",
    }
    headers = {
        "HTTP_AUTHORIZATION": token and f"Bearer {token}",
        "HTTP_IDEMPOTENCY_KEY": request.key,
        "HTTP_ROOST_INVITE": request.invite,
        "HTTP_ROOST_ENTRANT": request.entrant,
        "CONTENT_TYPE": request.file and "multipart/form-data; boundary=edge",
    }
    environ |= {name: value for name, value in headers.items() if value}
    started = []
    chunks = app(environ, lambda status, headers, *_: started.extend((status, headers)))
    answer = Answer(int(started[0][:3]), dict(started[1]), chunks)
    driven[request.route] += answer.ok
    return answer
