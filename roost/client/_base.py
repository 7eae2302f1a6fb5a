"""What all methods of `Client` share: its settings, credentials and connection."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import httpx

from roost.client import shapes
from roost.client._checker import AnswerChecker
from roost.client._connection import Connection
from roost.client._home import Home, append_lines, home_folder
from roost.client._ladder_watch import LadderWatch
from roost.client._streams import AnsweredSteps


class BaseClient:
    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        *,
        receipt_file: str | os.PathLike[str] | None = None,
        home: str | os.PathLike[str] | None = None,
        patience: float = 30,
        timeout: float = 15,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self.token = token
        self.invites: dict[str, str] = {}
        """By game id: put a private game's invite here to see or join it."""
        self.receipts: dict[str, shapes.Receipt] = {}
        """By game id, the newest receipt."""
        self._receipt_file = Path(receipt_file).absolute() if receipt_file else None
        if self._receipt_file:
            self._receipt_file.open("ab").close()  # fail now, and not once a move has been made
        self._connection = Connection(url, self._headers, patience, timeout, transport)
        self._answered = AnsweredSteps()
        self._following: dict[str, int | None] = {}  # by game, the step of an unanswered turn
        self._watches: dict[str, LadderWatch] = {}  # by ladder
        folder = home_folder() if home is None else Path(home).expanduser().absolute()
        self._checker = AnswerChecker(self._connection, Home(folder), lambda: self.token)

    @property
    def url(self) -> str:
        return self._connection.url

    @property
    def pins_file(self) -> Path:
        """The file of the server's pinned keys, for `roost verify --public-key`."""
        return self._checker.pins.file

    def record_file(self, game_id: str) -> Path:
        """The file of what was sent and got in a game, for `roost verify --receipt`."""
        return self._checker.home.record_file(game_id)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _headers(self, path: str) -> dict[str, str]:
        game_id = path.removeprefix("/v1/games/").partition("/")[0]
        headers = {}
        if self.token is not None:
            headers["Authorization"] = f"Bearer {_header_value('token', self.token)}"
        if invite := self.invites.get(game_id):
            headers["Roost-Invite"] = _header_value("invite", invite)
        return headers

    def _call_for_snapshot(
        self, method: str, path: str, body: object = None, **query: Any
    ) -> shapes.Snapshot:
        """Make a call that answers with a snapshot, and keep its receipt if it has one."""
        return self._keep_receipt(self._connection.call(method, path, body, **query))

    def _keep_receipt(self, snapshot: shapes.Snapshot) -> shapes.Snapshot:
        if receipt := snapshot.get("receipt"):
            self.receipts[receipt["game"]] = receipt
            if self._receipt_file:
                append_lines(self._receipt_file, receipt)
        return snapshot

    def _pages(self, path: str, items: str, cursor: str, **query: Any) -> Iterator[Any]:
        """Yield the `items` of every page. `cursor` is the query parameter that selects a page."""
        while True:
            page = self._connection.call("GET", path, **query)
            yield from page[items]
            if page["next"] is None:
                return
            query[cursor] = page["next"]


def _header_value(what: str, text: str) -> str:
    """Check that a secret can be sent in a header. httpx's own error would print the secret."""
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise ValueError(f"that is no {what}: one is a single word of ASCII; copy it again")
    return text.strip()
