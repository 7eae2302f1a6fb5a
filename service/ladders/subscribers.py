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
        for ladder_id in self.rebuilder.stored_ids("ladder"):
            try:
                names = self._names_in(ladder_id, are_closed=banned.are_closed)
                for name in sorted({name for name, player in names if player_id(player) in ids}):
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

    def _names_in(self, ladder_id: str, *, are_closed: bool) -> list[tuple[str, str]]:
        """Return each name in a running ladder, beside each player whose ban would take it out.

        An invitation is not tied to the player of the same name. So nobody can put a classmate
        out by registering their name and closing that account.
        """
        log = self.ladders.load(ladder_id)
        if not log or log.ladder.status != "running":
            return []
        terms, entrants = log.ladder.terms, list(log.ladder.entrants)
        if are_closed and terms["invitations"]:
            names = [] if terms["hosted"] else entrants
        else:
            names = [*entrants, *(terms["allowed"] or ())]
        return [*((name, name) for name in names), *self.submissions.authors(ladder_id).items()]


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
