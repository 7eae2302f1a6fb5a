"""A child process that answers one line with one line, and cannot block or outlive its owner."""

import os
import select
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from roost.bots.calling import BotFailure

MAX_LINE_BYTES = 64 * 1024
MAX_ERROR_BYTES = 16 * 1024 * 1024
"""More than this on standard error during one move is a flood."""

_KEPT_ERROR_BYTES = 1024 * 1024
_CHECK_SECONDS = 0.1
_EXIT_SECONDS = 0.5

# The leader of the bot's process group. It waits on a pipe from the owner, so it ends the group
# even if the owner is killed with SIGKILL.
_WATCHDOG = ("/bin/sh", "-c", "trap '' TERM; read line; kill -s KILL 0")


class LineProcess:
    """A running command. What it writes to standard error is passed to `on_errors`.

    `without_greeting` is given the output that has arrived, and removes what is not an answer.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        on_errors: Callable[[bytes], None],
        without_greeting: Callable[[bytes], bytes],
    ) -> None:
        pipe, null = subprocess.PIPE, subprocess.DEVNULL
        self._watchdog = subprocess.Popen(
            _WATCHDOG, stdin=pipe, stdout=null, stderr=null, process_group=0
        )
        # We keep the reading end too, in order to see whether the child has read its input.
        self._unread, writing = os.pipe()
        own_input = os.fdopen(writing, "wb", buffering=0)
        try:
            self._child = child = subprocess.Popen(
                command,
                bufsize=0,
                stdin=self._unread,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                process_group=self._watchdog.pid,
            )
        except OSError as error:
            os.close(self._unread)
            own_input.close()
            self._watchdog.communicate()
            raise BotFailure(f"could not be started: {command[0]}: {error.strerror}") from None
        assert child.stdout
        assert child.stderr
        self._pipes = own_input, child.stdout, child.stderr
        self._input, self._output, self._errors = (pipe.fileno() for pipe in self._pipes)
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)
        self._on_errors, self._error_bytes = on_errors, 0
        self._without_greeting = without_greeting

    def exchange(self, line: bytes, check_time: Callable[[], None]) -> bytes:
        """Send `line`, and return the one line that answers it. Raise `BotFailure` without one.

        `check_time` is called often during the wait, and ends it by raising.
        """
        self._error_bytes = 0
        if line and self._without_greeting(_read(self._output) or b"").strip():
            raise BotFailure("printed a line when it was not its turn")
        unsent, received = self._write(line), b""
        while b"\n" not in received:
            ready = dict(self._poll.poll(1 if unsent else _CHECK_SECONDS * 1000))
            unsent = self._write(unsent)
            if self._errors in ready and self._read_errors() == b"":
                self._poll.unregister(self._errors)
            chunk = _read(self._output)
            received = self._without_greeting(received + (chunk or b"")).lstrip()
            if len(received) > MAX_LINE_BYTES or self._error_bytes > MAX_ERROR_BYTES:
                raise BotFailure("flooded its output")
            # A child of the bot may keep the pipe open after the bot has died.
            has_died = not ready and chunk is None and self._child.poll() is not None
            if chunk == b"" or has_died:
                raise BotFailure(self._describe_exit())
            check_time()
        self._read_errors()
        answer, _, rest = received.partition(b"\n")
        if rest.strip() or unsent:
            start = received[:60].decode(errors="replace")
            problem = "answered without reading" if unsent else "printed more than one line"
            raise BotFailure(f"{problem}: {start!r}")
        return answer

    def has_unread_input(self) -> bool:
        poll = select.poll()
        poll.register(self._unread, select.POLLIN)
        return bool(poll.poll(0))

    def stop(self, *, gently: bool = False) -> None:
        """End the process and its group. `gently` first gives it a moment to exit by itself."""
        group = self._watchdog.pid
        self._pipes[0].close()
        if gently:
            self._wait_for_exit()
        # SIGTERM comes first because a container's client passes it on, and cannot pass SIGKILL.
        with suppress(OSError):
            os.killpg(group, signal.SIGTERM)
        self._wait_for_exit()
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
        self._child.kill()  # it may have left the group
        self._child.wait()
        self._watchdog.communicate()
        with suppress(ChildProcessError):  # collect the group's orphans, if we have adopted any
            while True:
                os.waitpid(-group, 0)
        self._read_errors()
        for pipe in self._pipes:
            pipe.close()
        os.close(self._unread)

    def _write(self, data: bytes) -> bytes:
        """Write as much as the pipe takes, and return the rest."""
        try:
            return data[os.write(self._input, data) :] if data else data
        except BlockingIOError:
            return data

    def _read_errors(self) -> bytes | None:
        if chunk := _read(self._errors):
            if self._error_bytes < _KEPT_ERROR_BYTES:
                self._on_errors(chunk)
            self._error_bytes += len(chunk)
        return chunk

    def _wait_for_exit(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_EXIT_SECONDS)

    def _describe_exit(self) -> str:
        self._wait_for_exit()
        status = self._child.returncode
        if status is None:
            return "closed its standard output"
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"ended its process, with exit status {status}"


def _read(descriptor: int) -> bytes | None:
    """Read what has arrived. None means nothing yet, and empty bytes mean the end."""
    try:
        return os.read(descriptor, 65536)
    except BlockingIOError:
        return None
