"""Listing the disputes that one player has filed."""

from collections.abc import Iterator
from dataclasses import dataclass

from service.disputes.report import Filing
from service.errors import invalid
from service.storage.disputes import DisputeRepository
from service.storage.ids import is_id
from service.storage.paging import Page, first_page


@dataclass(frozen=True)
class OwnDisputes:
    disputes: DisputeRepository

    def page(self, name: str, limit: int, cursor: str | None) -> Page[Filing]:
        """Return one page, from the newest game to the oldest. A cursor is a dispute's id."""
        last = None if cursor is None else _place(cursor)
        return first_page(self._older_than(name, last), limit, lambda it: it.filed["id"])

    def _older_than(self, name: str, last: tuple[str, int] | None) -> Iterator[Filing]:
        for game_id in self.disputes.games_disputed_by(name, last[0] if last else None):
            log = self.disputes.load(game_id)
            for filing in reversed(log.filed.values()):
                if filing["name"] == name and (not last or _place(filing["id"]) < last):
                    yield Filing(filing, log.closed.get(filing["id"], {}))


def _place(dispute_id: str) -> tuple[str, int]:
    game_id, _, number = dispute_id.partition("-")
    if not (is_id(game_id) and number.isascii() and number.isdecimal() and len(number) < 10):
        raise invalid("cursor", "give the `next` of the page before, unchanged")
    return game_id, int(number)
