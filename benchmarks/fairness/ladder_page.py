"""People who watch a ladder's page. The requests are those of service/web/js/pages/ladder.js."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from statistics import median

from benchmarks.http_client import Player, Refused, new_visitor

POLL_SECONDS, RULINGS_POLL_SECONDS = 3, 20
_REQUEST_SECONDS = 30


class Audience:
    """Browsers that have one ladder's page open. It counts their refreshes of the page."""

    def __init__(self, port: int, ladder_id: str) -> None:
        self.port, self.ladder_id = port, ladder_id
        self.waits_ms: list[float] = []
        self.failed = 0

    def __str__(self) -> str:
        wait = f" in a median of {median(self.waits_ms):,.0f} ms" if self.waits_ms else ""
        return f"{len(self.waits_ms)} refreshes{wait}, {self.failed} failed"

    def watchers(self, count: int) -> list[Awaitable[None]]:
        """Return the browsers' work. They open the page one after another, within one poll."""
        return [_Browser(self).watch(number * POLL_SECONDS / count) for number in range(count)]


class _Browser:
    def __init__(self, audience: Audience) -> None:
        self._audience, self._idle = audience, list[Player]()
        self._path = f"/v1/ladders/{audience.ladder_id}"

    async def watch(self, delay: float) -> None:
        await asyncio.sleep(delay)
        await self._attempt(self._refresh_all)
        await asyncio.gather(
            self._poll(self._refresh, POLL_SECONDS),
            self._poll(self._refresh_all, RULINGS_POLL_SECONDS),
        )

    async def _poll(self, refresh: Callable[[], Awaitable[None]], seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._attempt(refresh)

    async def _attempt(self, refresh: Callable[[], Awaitable[None]]) -> None:
        began = time.monotonic()
        try:
            await refresh()
        except (Refused, ConnectionError, TimeoutError) as error:
            if isinstance(error, Refused) and error.status not in (429, 503):
                raise
            self._audience.failed += 1
            await asyncio.sleep(error.retry_after if isinstance(error, Refused) else 0)
        else:
            self._audience.waits_ms.append((time.monotonic() - began) * 1000)

    async def _refresh(self) -> None:
        await self._get(self._path)
        games = f"/v1/games?ladder={self._audience.ladder_id}&limit=12&status="
        await asyncio.gather(self._get(f"{games}running"), self._get(f"{games}finished"))

    async def _refresh_all(self) -> None:
        await asyncio.gather(self._refresh(), self._get(f"{self._path}/rulings"))

    async def _get(self, path: str) -> None:
        """Send a request on an idle connection, or on a new one if there is none."""
        self._idle = [each for each in self._idle if not each.transport.is_closing()]
        connection = self._idle.pop() if self._idle else await new_visitor(self._audience.port)
        try:
            await asyncio.wait_for(connection.call("GET", path), _REQUEST_SECONDS)
        except TimeoutError:
            connection.transport.close()
            raise
        finally:
            self._idle.append(connection)
