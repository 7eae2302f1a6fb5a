"""What ladders do when a player is banned, or when a game is discarded."""

import logging
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse

from domain.errors import TooNew
from domain.ladders.entering import withdrawal_record
from domain.ladders.outcomes import records_for_discard
from domain.ladders.records import Absence, Record
from domain.ladders.state import Ladder
from domain.names import player_id
from service.announcements import GameDiscarded, PlayersBanned
from service.errors import CorruptLog
from service.ladders.namesakes import is_someone_else
from service.ladders.writer import LadderWriter
from service.storage.ladders import LadderRepository
from service.storage.rebuilder import Rebuilder
from service.storage.submissions import SubmissionRepository

_log = logging.getLogger("roost")


@dataclass(frozen=True)
class LadderSubscribers:
    writer: LadderWriter
    ladders: LadderRepository
    submissions: SubmissionRepository
    rebuilder: Rebuilder

    def withdraw_everywhere(self, banned: PlayersBanned) -> None:
        ids = set(map(player_id, banned.names))
        stored = self.rebuilder.stored_ids("ladder")
        over = {it["id"] for it in self.ladders.summaries(stored) if it["status"] != "running"}
        for ladder_id in filterfalse(over.__contains__, stored):
            try:
                for name in self._names_of(ids, ladder_id, are_closed=banned.are_closed):
                    self.writer.update(ladder_id, partial(_records_for_ban, name))
            except (CorruptLog, TooNew) as error:
                _log.warning("skipped ladder %s: %s", ladder_id, error)

    def replace_game(self, discarded: GameDiscarded) -> None:
        """Have the ladder count the game's true ending, or else void it or deal it again."""
        table = discarded.table
        if (ladder_id := table.created["ladder"]) and self.ladders.load(ladder_id):
            if not discarded.has_ending:
                self.writer.update(
                    ladder_id, lambda ladder: records_for_discard(ladder, table.id, table.hash)
                )
            self.writer.wake(ladder_id)

    def _names_of(self, ids: set[str], ladder_id: str, *, are_closed: bool) -> list[str]:
        """Return the names in a ladder that are those players', or for which they hand in."""
        if not (log := self.ladders.load(ladder_id)):
            return []
        ladder, authors = log.ladder, self.submissions.authors(ladder_id)
        names = {
            name
            for name in (*ladder.entrants, *(ladder.terms["allowed"] or ()))
            if player_id(name) in ids
            and not (are_closed and is_someone_else(ladder, name, self.submissions))
        }
        return sorted(names | {name for name in authors if player_id(authors[name]) in ids})


def _records_for_ban(name: str, ladder: Ladder) -> list[Record]:
    """Withdraw a player, or else remove them.

    A round robin waits for those who have only left, and with `signed_entries` only they can leave.
    """

    def is_banned(other: str) -> bool:
        return player_id(other) == player_id(name)

    if ladder.status != "running":
        return []
    own = [entrant for entrant in ladder.entrants.values() if is_banned(entrant.name)]
    is_round_robin, allowed = (
        ladder.terms["schedule"] == "round_robin",
        ladder.terms["allowed"] or [],
    )
    if is_round_robin and not own and not ladder.roster and any(map(is_banned, allowed)):
        return [{"type": "changed", "terms": {"allowed": [*filterfalse(is_banned, allowed)]}}]
    is_signed = ladder.terms["signed_entries"] or ladder.terms["hosted"]
    reason: Absence = "removed" if is_round_robin or is_signed else "left"
    names = (it.name for it in own if it.status == "entered" or is_round_robin)
    return [record for name in names if (record := withdrawal_record(ladder, name, reason))]
