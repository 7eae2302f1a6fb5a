"""A submission's files as one zip, whose SHA-256 is the digest in a hosted ladder's log.

The same files always give the same zip. Client, server and runner each check them here.
"""

import hashlib
import io
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

MOST_BYTES = 5 * 1024 * 1024
MOST_FILES = 200

File = tuple[str, bytes]

_LONGEST_PATH = 200
_CLUTTER = ("__MACOSX", "__pycache__")
_LEAVES = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")


class BadSubmission(ValueError):
    """Files that cannot be handed in. The message says why."""


def is_clutter(path: str) -> bool:
    """Say whether a file is left out, as are .git, .env and __pycache__."""
    return any(part.startswith(".") or part in _CLUTTER for part in PurePosixPath(path).parts)


def pack(files: Iterable[File]) -> bytes:
    """Check files, and return their zip. A single file that is a zip stands for its contents."""
    kept = _checked(files)
    if len(kept) == 1 and (only := next(iter(kept))).lower().endswith(".zip"):
        kept = unpack(kept[only])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in sorted(kept.items()):
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o755) << 16
            archive.writestr(entry, content)
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, bytes]:
    """Return a zip's files by path. Each path is safe to put after that of a folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            return _checked(_files_in(archive))
    except BadSubmission:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise BadSubmission("the zip is damaged, or is no zip; make it again") from None


def digest_of(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()


def _files_in(archive: zipfile.ZipFile) -> Iterator[File]:
    for entry in archive.infolist():
        path = _plain_path(entry.filename)
        if entry.filename.endswith(("/", "\\")) or is_clutter(path):
            continue
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BadSubmission(f"{path!r} is a link; put the file itself in the zip")
        if entry.flag_bits & 1:
            raise BadSubmission("the zip has a password; make it again without one")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadSubmission("the zip's compression is unusual; make it again with Deflate")
        with archive.open(entry) as file:
            yield path, file.read(MOST_BYTES + 1)


def _checked(files: Iterable[File]) -> dict[str, bytes]:
    kept, size = dict[str, bytes](), 0
    for given, content in files:
        if is_clutter(path := _plain_path(given)):
            continue
        if not path.isprintable() or not 0 < len(given.encode()) <= _LONGEST_PATH or path == ".":
            raise BadSubmission(f"{path[:60]!r} is too long or too odd a name for a file")
        if any(f"{it}/".startswith(f"{path}/") or path.startswith(f"{it}/") for it in kept):
            raise BadSubmission(f"the name {path!r} is used twice")
        kept[path], size = content, size + len(content)
        if size > MOST_BYTES or len(kept) > MOST_FILES:
            limits = f"{MOST_FILES} files and {MOST_BYTES >> 20} MiB, unpacked"
            raise BadSubmission(f"a submission has at most {limits}")
    if not kept:
        raise BadSubmission("there are no files in it")
    return kept


def _plain_path(given: str) -> str:
    if _LEAVES.search(path := given.replace("\\", "/")):
        raise BadSubmission(f"the path {given[:60]!r} leaves the submission")
    return str(PurePosixPath(path))
