"""The private signing key. It lives in a protected file, never in the store."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from roost.evidence.protocol.signatures import Signer
from service.errors import StartupError


def load_signer(path: Path) -> Signer:
    """Return the signer whose key is at `path`. A new key is made there if there is none."""
    try:
        if not path.exists():
            _create(path)
        if path.stat().st_mode & 0o007:  # Kubernetes opens a mounted key to a group
            raise StartupError(f"every user can read the signing key {path}; run chmod 600 on it")
        private_key = bytes.fromhex(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise StartupError(f"cannot use the signing key {path}: {error.strerror}") from error
    except ValueError:
        private_key = b""
    if len(private_key) != 32:
        raise StartupError(f"{path} is not a signing key: it should hold 64 hex digits")
    return Signer(private_key)


def _create(path: Path) -> None:
    """Write a new key. It is linked into place, so nodes that share a folder agree on one."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
