"""The tables that a lobby offers: public, with an open seat, and with someone waiting there."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from domain.table.state import Table
from domain.table.views import Summary, summary
from service.common.cache import Cache
from service.errors import StoreFull
from service.games.results import Found
from service.storage.attendance import AttendanceRepository
from service.storage.clock import Clock
from service.storage.game_index import GameIndex
from service.storage.game_search import GameSearch

_OFFERED_MS = 5 * 60_000
_NOTE_EVERY_MS = 30_000
_MOST_READ = 500
_MOST_OFFERED = 50


@dataclass(frozen=True)
class OpenTables:
    attendance: AttendanceRepository
    index: GameIndex
    clock: Clock
    _noted: Cache[str, int] = field(default_factory=lambda: Cache(10_000))

    def note_visit(self, table: Table) -> None:
        """Keep a table on offer, as one of its people is there. It seldom writes."""
        now = self.clock.ms()
        if _is_open(summary(table)) and now - (self._noted.get(table.id) or 0) >= _NOTE_EVERY_MS:
            self._noted.put(table.id, now, 1)
            with suppress(StoreFull):  # reading a game must still work
                self.attendance.note(table.id, now, now - _OFFERED_MS)

    def offered(self) -> Found:
        """Return the open tables that were created or visited in the last minutes, newest first."""
        since = self.clock.ms() - _OFFERED_MS
        new = islice(self.index.matching(GameSearch(status="waiting", since=since)), _MOST_READ)
        visited = self.index.summaries(self.attendance.visited_after(since, _MOST_READ))
        found = {game["id"]: game for game in (*new, *visited) if _is_open(game)}
        return Found((found[each] for each in sorted(found, reverse=True)), True, _MOST_OFFERED)


def _is_open(game: Summary) -> bool:
    has_room = any(seat["kind"] == "open" for seat in game["seats"])
    return has_room and game["status"] == "waiting" and not game["options"]["private"]
