"""The version of a log, which a writer gives to say what it has seen."""

from typing import NamedTuple


class Version(NamedTuple):
    """A log's newest seq and hash. After a restore, one seq can stand for two records."""

    seq: int = 0
    hash: bytes = b""
