"""The folder in which a client keeps its secret and its evidence. See docs/spec/evidence.md.

A folder that cannot be written never stops a game: the client warns once, and plays on.
"""

import json
import logging
import os
import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from roost.evidence.protocol.canonical import canonical

_SECRET_BYTES = 32

_log = logging.getLogger("roost.client")
_fallback_secret = secrets.token_bytes(_SECRET_BYTES)
"""Used when no secret can be saved, so that the clients of one process still share their keys."""


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._secret: bytes | None = None
        self._lock = threading.Lock()
        self._has_warned = False

    def secret(self) -> bytes:
        """Return the secret from which this device's keys derive. The first call may make it."""
        with self._lock:
            if self._secret is None:
                self._secret = _fallback_secret
                with self._warning_on_failure():
                    self._secret = self._load_secret(self.folder / "player.key")
            return self._secret

    def has_saved_secret(self) -> bool:
        return self.secret() != _fallback_secret

    def record_file(self, game_id: str) -> Path:
        return _record_file(self.folder, game_id)

    def ladder_file(self, ladder_id: str) -> Path:
        return self.folder / "ladders" / f"{_file_name(ladder_id)}.jsonl"

    def add_to_record(self, game_id: str, *lines: dict[str, Any]) -> None:
        self.add_lines(self.record_file(game_id), *lines)

    def add_lines(self, path: Path, *lines: dict[str, Any]) -> None:
        with self._warning_on_failure():
            try:
                append_lines(path, *lines)
            except FileNotFoundError:
                self._make_folder_for(path)
                append_lines(path, *lines)

    def read_record(self, game_id: str) -> list[dict[str, Any]]:
        return list(read_lines(self.record_file(game_id)))

    def save_mismatch(self, game_id: str, evidence: dict[str, Any]) -> Path | None:
        path = self.folder / "mismatches" / f"{_file_name(game_id)}.{secrets.token_hex(4)}.json"
        return path if self.save(path, evidence) else None

    def save(self, path: Path, value: object) -> bool:
        """Replace a JSON file in one step, so that no reader meets half of it."""
        with self._warning_on_failure(), self._draft(path, json.dumps(value, indent=2)) as draft:
            draft.replace(path)
            return True
        return False

    def _load_secret(self, path: Path) -> bytes:
        if not path.exists():
            # A link fails if the file exists, so processes that start together agree on one.
            text = secrets.token_hex(_SECRET_BYTES)
            with self._draft(path, text) as draft, suppress(FileExistsError):
                os.link(draft, path)
        raw = path.read_bytes()
        with suppress(ValueError):
            secret = bytes.fromhex(raw.decode(json.detect_encoding(raw)))
            if len(secret) == _SECRET_BYTES:
                return secret
        raise OSError(f"{path} should hold 64 hex digits; restore it, or delete it for a new key")

    @contextmanager
    def _draft(self, path: Path, text: str) -> Iterator[Path]:
        """Write `text` to a temporary file beside `path`, which only its owner can read."""
        self._make_folder_for(path)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".")
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                file.write(text + "\n")
                file.flush()
                os.fsync(descriptor)
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)

    def _make_folder_for(self, path: Path) -> None:
        if not path.parent.is_dir():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def _warning_on_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not self._has_warned:
                self._has_warned = True
                _log.warning(
                    "Roost cannot keep your key or evidence in %s (%s), so it plays on with less "
                    "proof. ROOST_HOME can name another folder.",
                    self.folder,
                    error,
                )


def append_lines(path: Path, *values: object) -> None:
    """Append JSON lines in one write, so that the lines of threads and processes do not mix."""
    with path.open("ab", buffering=0) as file:
        file.write(b"".join(canonical(value) + b"\n" for value in values))


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the JSON lines of a file that may be missing, less any that a crash cut short."""
    with suppress(OSError), path.open("rb") as file:
        for line in file:
            with suppress(ValueError):
                if isinstance(value := json.loads(line), dict):
                    yield value


@lru_cache(maxsize=256)
def _record_file(folder: Path, game_id: str) -> Path:
    return folder / "games" / f"{_file_name(game_id)}.jsonl"


def _file_name(game_id: str) -> str:
    """Escape an id, which comes from the server, so that it cannot name another folder."""
    return quote(game_id, safe="", errors="replace")[:64]
