"""A server's keys, pinned on first use."""

import hashlib
import json
import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from roost.client._home import Home

_log = logging.getLogger("roost.client")


class Pins:
    """The keys that one address has shown to one token.

    A new server at an old address knows no old token, so it starts with no pins.
    """

    def __init__(
        self, home: Home, url: str, token: str | None, fetch_keys: Callable[[], list[str]]
    ) -> None:
        digest = hashlib.sha256(f"{url} {token}".encode(errors="replace")).hexdigest()[:16]
        self.file = home.folder / "servers" / f"{digest}.json"
        self.keys: list[str] = []
        self._home, self._url, self._fetch_keys = home, url, fetch_keys
        self._lock = threading.Lock()
        self._read()

    def trusts(self, key: str) -> bool:
        """Return whether a key is the server's. A new one must be listed beside a pinned one."""
        if key in self.keys:
            return True
        listed = self._fetch_keys()
        with self._lock:
            self._read()
            if key in self.keys:
                return True
            if key not in listed or (self.keys and set(self.keys).isdisjoint(listed)):
                return False
            if self.keys:
                _log.warning("%s has added the signing key %s.", self._url, key)
            self.keys = list(dict.fromkeys([*self.keys, *listed]))
            self._home.save(self.file, {"url": self._url, "keys": self.keys})
        return True

    def _read(self) -> None:
        """Add the keys that are in the file, which another process may have written."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads(self.file.read_bytes())["keys"]
            self.keys = list(dict.fromkeys([*self.keys, *saved]))
