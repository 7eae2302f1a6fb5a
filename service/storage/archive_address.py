"""An archive's URL. Reading it needs no database library, so a bad one is refused at once."""

import importlib.util
import os
import re
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from service.errors import StartupError

_SQLITE = "sqlite:///"
_POSTGRESQL = re.compile(r"postgres(?:ql)?(?:\+psycopg)?://")


def sqlite_url(path: Path) -> str:
    return _SQLITE + quote(os.fsencode(path.absolute()))


def sqlite_path(url: str) -> Path | None:
    """Return the file that a SQLite URL names, or None for any other URL."""
    if not url.startswith(_SQLITE):
        return None
    return Path(os.fsdecode(unquote_to_bytes(url.removeprefix(_SQLITE)))).expanduser().absolute()


def libpq_url(url: str) -> str:
    return _POSTGRESQL.sub("postgresql://", url, count=1)


def check(url: str) -> None:
    """Refuse a URL that this installation cannot use. The message never has its password."""
    if sqlite_path(url):
        return
    if not _POSTGRESQL.match(url):
        raise StartupError(
            "--archive-url must be like postgresql://user:password@host:5432/database "
            "or sqlite:////path/archive.db"
        )
    if importlib.util.find_spec("psycopg") is None:
        raise StartupError("PostgreSQL needs psycopg; install Roost with its `postgres` extra")


def would_create_file(url: str) -> bool:
    """Return whether the URL names a SQLite file that is missing from a folder that exists."""
    file = sqlite_path(url)
    return file is not None and file.parent.is_dir() and not file.exists()
