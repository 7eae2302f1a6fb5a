"""A minimal gevent streaming server, as a baseline: no store, no rules and no framework."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from gevent.pywsgi import WSGIServer
from gevent.queue import SimpleQueue

listeners: defaultdict[str, list[Any]] = defaultdict(list)
seqs: defaultdict[str, int] = defaultdict(lambda: 1)


def stream(queue: Any) -> Iterator[bytes]:
    yield b"id: 1\n\n"
    while True:
        yield queue.get()


def app(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    game, _, verb = environ["PATH_INFO"].rpartition("/")
    if verb == "stream":
        listeners[game].append(queue := SimpleQueue())
        start_response("200 OK", [("Content-Type", "text/event-stream")])
        return stream(queue)
    seqs[game] += 1
    for queue in listeners[game]:
        queue.put(b"id: %d\ndata: %b\n\n" % (seqs[game], b"x" * 550))
    start_response("200 OK", [])
    return [b'{"seq": %d}' % seqs[game]]


if __name__ == "__main__":
    server = WSGIServer(("127.0.0.1", int(sys.argv[1])), app, log=None, backlog=4096)
    server.start()
    print("ready", flush=True)
    server.serve_forever()
