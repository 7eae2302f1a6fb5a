"""A referee for games whose log nobody will keep."""

from domain.log.chain import Fact, unhashed_event
from domain.table.referee import Referee
from domain.table.state import evolve


class UnchainedReferee(Referee):
    """Plays the same game, but leaves out the hash chain, which is a third of the work.

    Its events cannot be audited, so they must never be stored or shown to a user's bot.
    """

    def _record(self, fact: Fact) -> None:
        event = unhashed_event(fact, self.table.seq + 1, self._now)
        self.events.append(event)
        self.table = evolve(self.table, event)
