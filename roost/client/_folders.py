"""Reads a file, a folder or a zip that is to be handed in."""

import os
from collections.abc import Iterator
from pathlib import Path

from roost.evidence.protocol.submissions import MOST_BYTES, BadSubmission, File, is_clutter, pack


def packed(path: Path) -> bytes:
    """Return the zip of a submission. Raise `ValueError` if it cannot be handed in."""
    return pack(_files_in(path, path) if path.is_dir() else [(path.name, _content(path))])


def _files_in(folder: Path, root: Path) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(root).as_posix()
        if is_clutter(name):
            continue
        if path.is_symlink():
            target = Path(os.path.realpath(path))
            if not (target.is_relative_to(root.resolve()) and target.is_file()):
                raise BadSubmission(f"the link {name!r} is not to one of the submission's files")
        if path.is_dir():
            yield from _files_in(path, root)
        elif path.is_file():
            yield name, _content(path)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)
