"""Split a stream into replays: it holds either one, or one on each line (JSON Lines)."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from domain.text import count_of
from roost.evidence.verifier.game.saved_json import NotAReplay, text_stream

_FORMAT = re.compile('"roost-(replay|evidence)"')
_HASH = re.compile(r'"hash"\s*:\s*"[0-9a-f]{64}"')
_MAX_BLANK_CHARACTERS = 1 << 16
_MOST_JUNK_EXPLAINED = 5
_MOST_JUNK_LINES = 10_000
"""A bulk download may have saved many errors among its replays. After so many, reading stops."""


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

    `limit` is for one replay, so JSON Lines may be of any length. If they break off, or more
    than a few are junk, this raises `NotAReplay`. `read_replay` explains any other fault.
    """
    source = _Rewindable(stream, limit)
    lines = _lines(source, limit)
    try:
        first = next(lines, None)
        second = next(lines, None) if first and _is_object(first[1]) else None
    except NotAReplay:
        first = second = None
    # An export may begin with the line of a game that the server could not read.
    if not first or not second or not any(_looks_like_a_replay(it) for _, it in (first, second)):
        yield None, source.from_the_start()
        return
    source.stop_recording()
    junk = junk_size = 0
    for number, line in chain([first, second], lines):
        if is_junk := not _looks_like_a_replay(line):
            junk, junk_size = junk + 1, junk_size + len(line)
        if junk > _MOST_JUNK_LINES or junk_size > limit:
            raise NotAReplay(
                f"too many lines are not replays, so it was read only to line {number}"
            )
        if not is_junk or junk <= _MOST_JUNK_EXPLAINED:
            yield number, line.encode(errors="surrogateescape")
    if junk > _MOST_JUNK_EXPLAINED:
        more = count_of(junk - _MOST_JUNK_EXPLAINED, "more line")
        raise NotAReplay(f"the file has {more} with no replay")


def _looks_like_a_replay(line: str) -> bool:
    return bool(_is_object(line) and _FORMAT.search(line) and _HASH.search(line))


def _is_object(line: str) -> bool:
    return line.startswith("{") and line.endswith("}")


def _lines(source: _Rewindable, limit: int) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number."""
    number = 0
    try:
        text, blank = text_stream(io.BufferedReader(source), "surrogateescape"), 0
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
