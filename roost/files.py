"""The input and output of `roost verify` and `roost replay`."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from domain.text import escape_controls
from service.replays import NotAReplay

STANDARD_INPUT = "-"

LIMIT = 128 << 20
"""Eight times the service's, since indenting a replay and saving it as UTF-16 make it grow."""


class Unreadable(click.ClickException):
    """Nothing could be judged."""

    exit_code = 2


def contents(name: str) -> bytes:
    """Up to one byte past the limit: enough to refuse a file, however large or endless."""
    try:
        if name == STANDARD_INPUT:
            return sys.stdin.buffer.read(LIMIT + 1)
        with Path(name).open("rb") as file:
            return file.read(LIMIT + 1)
    except IsADirectoryError:
        raise NotAReplay("it is a folder") from None
    except OSError as error:
        if name.startswith(("http://", "https://")):
            raise NotAReplay("this command works offline; download the file first") from None
        raise NotAReplay(f"it cannot be read: {(error.strerror or str(error)).lower()}") from None


def expanded(names: Iterable[str]) -> Iterator[str]:
    """Each folder as the JSON and gzip files in and under it."""
    for name in names:
        if name == STANDARD_INPUT or not os.path.isdir(name):  # noqa: PTH112 (Path's can raise)
            yield name
        elif found := _files_under(Path(name)):
            yield from found
        else:
            raise Unreadable(f"{label(name)}: the folder has no .json or .gz files")


def label(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else escape_controls(name)


def _files_under(folder: Path) -> list[str]:
    return sorted(
        str(path)
        for path in folder.rglob("[!.]*")
        if path.suffix.lower() in (".json", ".jsonl", ".gz") and path.is_file()
    )
