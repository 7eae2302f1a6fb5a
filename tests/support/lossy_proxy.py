"""A loopback proxy in front of Redis that can step in between a command and its reply."""

import re
import socket
import threading
from contextlib import suppress


class LossyProxy:
    def __init__(self, redis_port):
        self._redis = ("127.0.0.1", redis_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}/0"
        self._trap = None
        self._one_at_a_time = threading.Lock()
        self._closed = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)

    def intercept(self, pattern, act, times=1, seconds=30):
        """Call `act` once Redis has run a command that matches, and before it is answered.

        `act` gives "lose" or "deliver" for the reply, or None if this chance did not count.
        Returns how many of `times` came about.
        """
        counted, done = [], threading.Event()

        def spring():
            with self._one_at_a_time:
                if done.is_set() or not (fate := act()):
                    return "deliver"
                counted.append(fate)
                if len(counted) == times:
                    done.set()
                return fate

        self._trap = re.compile(pattern), spring
        done.wait(seconds)
        with self._one_at_a_time:
            done.set()
        self._trap = None
        return len(counted)

    def _accept(self):
        self._listener.settimeout(0.1)
        while not self._closed:
            with suppress(OSError):
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        with client, suppress(OSError), socket.create_connection(self._redis) as redis:
            for end in (client, redis):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sprung = []
            threading.Thread(
                target=self._forward, args=[client, redis, sprung], daemon=True
            ).start()
            try:
                while reply := redis.recv(65536):
                    # After NOSCRIPT nothing has been run, and the command comes again.
                    spring = sprung.pop() if sprung else None
                    if spring and not reply.startswith(b"-") and spring() == "lose":
                        break
                    client.sendall(reply)
            finally:
                client.shutdown(socket.SHUT_RDWR)

    def _forward(self, client, redis, sprung):
        with suppress(OSError):
            while command := client.recv(65536):
                if (trap := self._trap) and trap[0].search(command):
                    sprung[:] = [trap[1]]
                redis.sendall(command)
        with suppress(OSError):
            redis.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        self._closed = True
        self._acceptor.join()
        self._listener.close()
