"""The list of aliases, for pages that draw signed logs. Every open page asks for it often."""

import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import orjson

from roost.evidence.standings.aliases import Aliases


class ListedAliases(NamedTuple):
    """Each alias by the hex SHA-256 of its name, and the same as a whole answer with its ETag."""

    by_digest: Mapping[str, str]
    content: bytes
    tag: str


@lru_cache(maxsize=1)
def list_of(aliases: Aliases) -> ListedAliases:
    by_digest = {_digest(name): alias for name, alias in aliases.by_name.items()}
    content = orjson.dumps({"aliases": by_digest}, option=orjson.OPT_APPEND_NEWLINE)
    return ListedAliases(by_digest, content, hashlib.sha256(content).hexdigest()[:32])


@cache
def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()
