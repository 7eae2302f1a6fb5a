"""Reads the files that are given to `roost verify` and `roost replay`."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from domain.text import escape_controls
from service.replays import NotAReplay

STANDARD_INPUT = "-"

MAX_BYTES = 128 << 20
"""Eight times the server's limit: a replay grows when it is indented or saved as UTF-16."""


class Unreadable(click.ClickException):
    """The input could not be read, so nothing was checked."""

    exit_code = 2


def read_bytes(name: str) -> bytes:
    """Read at most one byte past the limit, so that even an endless file is refused quickly."""
    try:
        if name == STANDARD_INPUT:
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        with Path(name).open("rb") as file:
            return file.read(MAX_BYTES + 1)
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


def display_name(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else escape_controls(name)


def _files_under(folder: Path) -> list[str]:
    return sorted(
        str(path)
        for path in folder.rglob("[!.]*")
        if path.suffix.lower() in (".json", ".jsonl", ".gz") and path.is_file()
    )
