"""Reads the files that are given to `roost verify` and `roost replay`."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import click

from domain.text import escape_controls
from roost.evidence.verifier.game import NotAReplay
from roost.evidence.verifier.game.replay_lines import split_replays
from roost.evidence.verifier.game.saved_json import Kind, check_size

STANDARD_INPUT = "-"

MAX_BYTES = 128 << 20
"""Eight times the server's limit: a replay grows when it is indented or saved as UTF-16."""


class Unreadable(click.ClickException):
    """The input could not be read, so nothing was checked."""

    exit_code = 2


class Source(NamedTuple):
    """One replay's bytes, or why they could not be read. `line` is its place in JSON Lines."""

    name: str
    line: int | None
    content: bytes
    error: tuple[str, Kind] | None = None

    def read(self) -> bytes:
        if self.error:
            raise NotAReplay(*self.error)
        return self.content


def read_bytes(name: str) -> bytes:
    """Read at most one byte past the limit, so that even an endless file is refused quickly."""
    with opened(name) as file:
        return file.read(MAX_BYTES + 1)


def sources_in(name: str) -> Iterator[Source]:
    """Yield the one replay of a file, or each of its lines."""
    try:
        with opened(name) as file:
            for line, content in split_replays(file, MAX_BYTES):
                check_size(len(content), MAX_BYTES)
                yield Source(name, line, content)
    except NotAReplay as error:
        yield Source(name, None, b"", (str(error), error.kind))


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """Open a file or standard input. A failure to open or read it raises `NotAReplay`."""
    try:
        if name == STANDARD_INPUT:
            yield sys.stdin.buffer
        else:
            with Path(name).open("rb") as file:
                yield file
    except IsADirectoryError:
        raise NotAReplay("it is a folder") from None
    except OSError as error:
        if name.startswith(("http://", "https://")):
            raise NotAReplay("this command works offline; download the file first") from None
        raise NotAReplay(f"it cannot be read: {(error.strerror or str(error)).lower()}") from None


def expand_folders(names: Iterable[str]) -> Iterator[str]:
    """Yield the names, with each folder replaced by the JSON and gzip files under it."""
    for name in names:
        if name == STANDARD_INPUT or not os.path.isdir(name):  # noqa: PTH112 (Path's can raise)
            yield name
        elif found := _files_under(Path(name)):
            yield from found
        else:
            raise Unreadable(f"{display_name(name)}: the folder has no .json or .gz files")


def display_name(name: str, line: int | None = None) -> str:
    shown = "standard input" if name == STANDARD_INPUT else escape_controls(name)
    return f"{shown}, line {line}" if line else shown


def _files_under(folder: Path) -> list[str]:
    return sorted(
        str(path)
        for path in folder.rglob("[!.]*")
        if path.suffix.lower() in (".json", ".jsonl", ".gz") and path.is_file()
    )
