"""Who is banned and what is hidden, as the edge and the presenter ask it."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from domain.table.state import Table
from domain.table.views import summary
from roost.evidence.standings.aliases import NO_ALIASES, Aliases
from service.ladders.namesakes import is_someone_else
from service.players.caller import Player
from service.storage.admin_log import AdminLog, Restrictions
from service.storage.ladders import LadderRepository
from service.storage.submissions import SubmissionRepository


class Visibility:
    """A hidden game or ladder stays open to those who are in it, so that they can audit it."""

    def __init__(
        self, log: AdminLog, ladders: LadderRepository, submissions: SubmissionRepository
    ) -> None:
        self._log = log
        self._ladders, self._submissions = ladders, submissions
        self._restrictions: Restrictions | None = None
        self.last_aliases = NO_ALIASES

    def aliases(self) -> Aliases:
        """Return the aliases in force. It is the same object for as long as they hold."""
        restrictions = self._log.restrictions()
        if self._restrictions is not restrictions:
            aliases = Aliases(restrictions.banned, closed=restrictions.closed.values())
            self.last_aliases, self._restrictions = aliases, restrictions
        return self.last_aliases

    def namesakes(self, ladder_id: str, names: Iterable[str]) -> list[str]:
        """Return those of `names` that, on a ladder, are not the players of those names."""
        log = self._ladders.load(ladder_id)
        return [it for it in names if log and is_someone_else(log.ladder, it, self._submissions)]

    def may_see_table(self, player: Player | None, table: Table) -> bool:
        return not self._is_hidden(table.created) or self.may_see_game(player, summary(table))

    def may_see_game(self, player: Player | None, game: Mapping[str, Any]) -> bool:
        """Say whether a game is open to a player, or with None to the public, by its summary."""
        if not self._is_hidden(game):
            return True
        members = game["creator"], *(it["name"] for it in game["seats"] if it["kind"] != "bot")
        return player is not None and (
            player.name in members or self._is_in_ladder(player, game["ladder"])
        )

    def may_see_ladder(self, player: Player | None, ladder_id: str) -> bool:
        is_hidden = ladder_id in self._log.restrictions().hidden
        return not is_hidden or self._is_in_ladder(player, ladder_id)

    def hidden_games(self, player: Player | None, ladder_id: str) -> Set[str]:
        """Return a set that has those of a ladder's games that a player may not see."""
        hidden = self._log.restrictions().hidden
        return frozenset() if hidden and self._is_in_ladder(player, ladder_id) else hidden

    def _is_hidden(self, game: Mapping[str, Any]) -> bool:
        return not self._log.restrictions().hidden.isdisjoint((game["id"], game["ladder"]))

    def _is_in_ladder(self, player: Player | None, ladder_id: str | None) -> bool:
        if not (player and ladder_id and (log := self._ladders.load(ladder_id))):
            return False
        terms, members = log.ladder.terms, set(log.ladder.entrants)
        if terms["hosted"]:
            authors = set(self._submissions.authors(ladder_id).values())
            members = authors if terms["invitations"] else authors | members
        return player.name == terms["creator"] or player.name in members
