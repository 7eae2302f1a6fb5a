"""Split a stream into replays: it holds either one, or one on each line (JSON Lines)."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from roost.evidence.verifier.game.saved_json import GZIP_MAGIC, NotAReplay

_FORMAT = re.compile('"roost-(replay|evidence)"')
_MAX_BLANK_CHARACTERS = 1 << 16


class _Rewindable(io.RawIOBase):
    """Records the start of a stream so that it can be read again. A pipe cannot seek."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit = stream, limit
        self._start: bytearray | None = bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._start is not None and len(self._start) > self._limit:
            return 0
        chunk = self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        if self._start is not None:
            self._start += chunk
        return len(chunk)

    def stop_recording(self) -> None:
        self._start = None

    def from_the_start(self) -> bytes:
        """Return the whole stream, up to a little more than the limit."""
        start = bytes(self._start or b"")
        return start + self._stream.read(max(self._limit + 1 - len(start), 0))


def split_replays(stream: IO[bytes], limit: int) -> Iterator[tuple[int | None, bytes]]:
    """Yield the line number and the bytes of each replay. The number is None for a whole file.

    `limit` is for one replay, so JSON Lines may be of any length. If they break off, this raises
    `NotAReplay`. Any other fault is left for `read_replay` to explain.
    """
    source = _Rewindable(stream, limit)
    lines = _lines(source, limit)
    try:
        first = next(lines, None)
        second = next(lines, None) if first and _looks_like_a_replay(first[1]) else None
    except NotAReplay:
        first = second = None
    if not first or not second:
        yield None, source.from_the_start()
        return
    source.stop_recording()
    for number, line in chain([first, second], lines):
        yield number, line.encode(errors="surrogateescape")


def _looks_like_a_replay(line: str) -> bool:
    return line.startswith("{") and line.endswith("}") and _FORMAT.search(line) is not None


def _lines(source: _Rewindable, limit: int) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number."""
    number = 0
    try:
        binary: Any = io.BufferedReader(source)
        if binary.peek(2).startswith(GZIP_MAGIC):
            binary = gzip.GzipFile(fileobj=binary)
        text = io.TextIOWrapper(binary, json.detect_encoding(binary.peek(4)), "surrogateescape")
        blank = 0
        while line := text.readline(limit + 1):
            number += 1
            content = line.strip("\ufeff \t\n")
            blank = 0 if content else blank + len(line)
            if len(line) > limit or blank > _MAX_BLANK_CHARACTERS:
                raise NotAReplay(f"line {number} is too long, or follows too many blank lines")
            if content:
                yield number, content
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError):
        message = f"the file is truncated or damaged after line {number}; get it again"
        raise NotAReplay(message, "bad_json") from None
