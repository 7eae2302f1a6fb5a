"""Read untrusted JSON in any usual encoding, within limits on size and nesting."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal

Kind = Literal["too_large", "bad_json", "invalid"]

MAX_DEPTH = 16
"""A replay nests six deep."""

_DEEPEST_RECORD = MAX_DEPTH + 1
"""A ladder's `opened` record may be this deep, so that release 1.1 gives no verdict on it."""

_BYTES_PER_CONTAINER = 16
"""Limits the number of lists and objects, which cost much memory. A log has one per 60 bytes."""

_MOST_VALUES = 1 << 20
"""In a series that is read whole. It is twice as many receipts as fit in the largest file."""

_GZIP_MAGIC = b"\x1f\x8b"
_OTHER_FILES = {b"PK\x03\x04": "a zip archive", b"%PDF": "a PDF", b"\x89PNG": "a picture"}
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")
_UNFINISHED_TOKEN = re.compile(r"[\w.+\\-]{0,12}")


class NotAReplay(Exception):
    """A file that cannot be audited at all. The message says what it is instead."""

    def __init__(self, message: str, kind: Kind = "invalid") -> None:
        super().__init__(message)
        self.kind: Kind = kind


class _CutShort(NotAReplay):
    """The text stops in the middle of a value."""


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise NotAReplay(f"the file is larger than the limit of {_size(limit)}", "too_large")


def unpacked(raw: bytes, limit: int) -> bytes:
    """A file's bytes, gunzipped if need be: at most `limit` of them."""
    if len(raw) <= limit and raw.startswith(_GZIP_MAGIC):
        raw = _unzipped(raw, limit)
    check_size(len(raw), limit)
    if raw.startswith(_GZIP_MAGIC):
        raise NotAReplay("the file is gzipped twice; gunzip it once", "bad_json")
    return raw


def saved_text(raw: bytes, limit: int) -> str:
    """The text of a file in UTF-8, -16 or -32, gzipped or not, of at most `limit` bytes."""
    raw = unpacked(raw, limit)
    for magic, what in _OTHER_FILES.items():
        if raw.startswith(magic):
            raise NotAReplay(f"the file is {what}, not JSON", "bad_json")
    try:
        text = raw.decode(json.detect_encoding(raw)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        if error.end == len(raw) and error.reason in ("truncated data", "unexpected end of data"):
            raise _cut_short() from None
        message = f"the file is not UTF-8 or UTF-16 text (at byte {error.start}); save it as UTF-8"
        raise NotAReplay(message, "bad_json") from None
    if not text.strip():
        raise NotAReplay("the file is empty", "bad_json")
    if text.count("[") + text.count("{") > max(limit // _BYTES_PER_CONTAINER, 1 << 18):
        raise NotAReplay("the file has more lists and objects than any replay", "too_large")
    return text


def parsed(text: str) -> Any:
    """Parse text that holds exactly one JSON value."""
    value, end = _value_at(text, 0)
    if _NEXT_VALUE.search(text, end):
        if not isinstance(value, dict | list):
            raise _explained(json.JSONDecodeError("Extra data", text, end))
        line = text.count("\n", 0, end) + 1
        raise NotAReplay(f"the file goes on after its JSON ends, on line {line}", "bad_json")
    return value


def parsed_series(text: str) -> Iterator[Any]:
    """The values of a file that has several: JSON Lines, or answers appended one to another."""
    position = 0
    for _ in range(_MOST_VALUES):
        if not _NEXT_VALUE.search(text, position):
            return
        value, position = _value_at(text, position)
        yield value
    raise NotAReplay(f"the file has {_MOST_VALUES:,} values or more", "too_large")


def text_stream(binary: Any, errors: str = "strict") -> IO[str]:
    """Decode a buffered stream as it is read: UTF-8, -16 or -32, gzipped or not."""
    if binary.peek(2).startswith(_GZIP_MAGIC):
        binary = gzip.GzipFile(fileobj=binary)
    return io.TextIOWrapper(binary, json.detect_encoding(binary.peek(4)), errors)


def streamed_series(stream: IO[bytes], value_limit: int, limit: int) -> Iterator[Any]:
    """Yield the values of a series as it is read, holding only a small part of its text.

    The limits count characters: of one value with the space before it, and of the whole.
    """
    window, position, lines_before, size = "", 0, 0, 0
    try:
        with text_stream(stream) as text:
            while True:
                if len(window) - position <= value_limit and (more := text.read(2 * value_limit)):
                    lines_before += window.count("\n", 0, position)
                    window, position, size = window[position:] + more, 0, size + len(more)
                check_size(size, limit)
                is_last = len(window) - position <= value_limit
                if is_last and not _NEXT_VALUE.search(window, position):
                    return
                value, position = _value_within(window, position, value_limit, lines_before)
                yield value
    except EOFError:
        raise _cut_short() from None
    except (gzip.BadGzipFile, zlib.error):
        raise _damaged() from None
    except UnicodeError:
        message = "the file is not UTF-8 or UTF-16 text, or is truncated; get it again"
        raise NotAReplay(message, "bad_json") from None


def _value_within(window: str, position: int, limit: int, lines_before: int) -> tuple[Any, int]:
    """Parse a value that must end within `limit` characters. The window may cut a longer one."""
    try:
        if _NEXT_VALUE.search(window, position):
            value, end = _value_at(window, position, lines_before, _DEEPEST_RECORD)
            if end - position <= limit:
                return value, end
    except _CutShort:
        if len(window) - position <= limit:
            raise
    line = lines_before + window.count("\n", 0, position) + 1
    raise NotAReplay(f"no value ends within {_size(limit)} of line {line}", "too_large")


def _value_at(
    text: str, position: int, lines_before: int = 0, deepest: int = MAX_DEPTH
) -> tuple[Any, int]:
    start = _NEXT_VALUE.search(text, position)
    try:
        value, end = _DECODER.raw_decode(text, start.start() if start else position)
    except json.JSONDecodeError as error:
        raise _explained(error, lines_before) from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise NotAReplay("the file has a number that is too long to read", "bad_json") from None
    _check_depth(value, deepest)
    return value, end


def _check_depth(value: object, deepest: int) -> None:
    level: list[Iterable[Any]] = [[value]]
    for _ in range(deepest + 1):
        level = [
            item.values() if type(item) is dict else item
            for items in level
            for item in items
            if type(item) is dict or type(item) is list
        ]
        if not level:
            return
    raise _too_deep()


def _unzipped(raw: bytes, limit: int) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(raw)) as file:
            return file.read(limit + 1)
    except EOFError:
        raise _cut_short() from None
    except (OSError, zlib.error):
        raise _damaged() from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a key that appears twice: parsers disagree on which of its values counts."""
    members = {sys.intern(key): value for key, value in pairs}  # records share their keys
    if len(members) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise NotAReplay(
                    f"an object in the file has the key {key[:40]!r} twice", "bad_json"
                )
            seen.add(key)
    return members


def _number(text: str) -> int | float:
    """Read `1.0` as `1`, as RFC 8785 and JavaScript do."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _constant(name: str) -> None:
    raise NotAReplay(f"the file is not JSON: it has the value {name}", "bad_json")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_constant=_constant
)


def _explained(error: json.JSONDecodeError, lines_before: int = 0) -> NotAReplay:
    start = error.doc.lstrip()[:200]
    if start.startswith("<"):
        message = "the file is a web page, perhaps an error page, and not JSON; download it again"
    elif start.startswith("HTTP/"):
        message = "the file begins with HTTP headers; download it again without them (no curl -i)"
    elif not lines_before and not start.startswith(("{", "[")):
        message = f"the file is not JSON; it begins {start.splitlines()[0][:60]!r}"
    elif _stops_early(error):
        return _cut_short()
    else:
        line = lines_before + error.lineno
        message = f"the file's JSON is broken at line {line}, column {error.colno}"
    return NotAReplay(message, "bad_json")


def _stops_early(error: json.JSONDecodeError) -> bool:
    rest = error.doc[error.pos :].rstrip()
    return error.msg.startswith("Unterminated") or bool(_UNFINISHED_TOKEN.fullmatch(rest))


def _cut_short() -> NotAReplay:
    return _CutShort("the file is truncated: it stops in the middle; get it again", "bad_json")


def _damaged() -> NotAReplay:
    return NotAReplay("the file is gzipped, but damaged", "bad_json")


def _too_deep() -> NotAReplay:
    return NotAReplay(f"the file is nested more than {MAX_DEPTH} deep", "bad_json")


def _size(limit: int) -> str:
    return f"{limit >> 20} MiB" if limit and limit % (1 << 20) == 0 else f"{limit} bytes"
