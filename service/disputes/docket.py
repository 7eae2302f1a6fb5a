"""One game's disputes, as stored."""

from typing import Any

from service.store import due, journal, keys, listings
from service.store.database import Command
from service.store.journal import Head
from service.wiring import Service


class Docket:
    """The fold of one game's disputes: `filed` and `closed` records."""

    def __init__(self, service: Service, game_id: str) -> None:
        self.game_id = game_id
        self.head = Head()
        self.filed: dict[str, dict[str, Any]] = {}
        self.closed: dict[str, dict[str, Any]] = {}
        found = (
            journal.read(service.db, keys.stream("disputes", game_id))
            if keys.is_id(game_id)
            else []
        )
        for head, record in found:
            self.head = head
            (self.filed if record["type"] == "filed" else self.closed)[record["id"]] = record

    def append(self, service: Service, records: list[dict[str, Any]]) -> bool:
        """Append, with all that derives from the docket as it then stands."""
        filed = [*self.filed.values(), *(r for r in records if r["type"] == "filed")]
        closed = [*self.closed.values(), *(r for r in records if r["type"] == "closed")]
        still_open = {listings.disputed("open")} if len(filed) > len(closed) else set()
        listed = {listings.disputed("all"), *still_open}
        derived: list[Command] = listings.relist(
            self.game_id, {listings.disputed("open")} - listed, listed
        )
        if any(record["status"] == "upheld" for record in closed):
            now = service.clock.ms()
            derived += due.set_due("ladders", due.item("disputes", self.game_id), now, now)
        stream, at = keys.stream("disputes", self.game_id), service.clock.now()
        return bool(journal.append(service.db, stream, self.head, records, at, derived))
