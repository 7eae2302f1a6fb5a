"""A referee for games whose log nobody will keep."""

from domain.log.chain import NO_HASH, Event, Fact
from domain.table.referee import Referee
from domain.table.state import evolve


class UnchainedReferee(Referee):
    """Plays the same game, but leaves out the hash chain, which is a third of the work.

    Its events cannot be audited, so they must never be stored or shown to a user's bot.
    """

    def _record(self, fact: Fact) -> None:
        data = dict(fact)
        kind, seq = data.pop("type"), self.table.seq + 1
        event: Event = {"seq": seq, "type": kind, "at": self._now, "data": data, "hash": NO_HASH}
        self.events.append(event)
        self.table = evolve(self.table, event)
