"""What callers are shown, given who is banned and what is hidden."""

from domain.ladders.views import LadderSummary
from service.games.access import is_member, no_such_game
from service.ladders.writer import no_such_ladder
from service.players.caller import Caller
from service.players.mask import NameMask
from service.players.names import alias
from service.storage.admin_log import AdminLog, Restrictions
from service.storage.game_search import GameSearch
from service.storage.games import GameRepository
from service.storage.ladders import LadderRepository
from service.storage.paging import Page


class Visibility:
    """A hidden game or ladder stays open to those who are in it, so that they can audit it."""

    def __init__(self, log: AdminLog, games: GameRepository, ladders: LadderRepository) -> None:
        self._log = log
        self._games = games
        self._ladders = ladders
        self._mask: tuple[Restrictions | None, NameMask] = None, NameMask({})

    def restrictions(self) -> Restrictions:
        return self._log.restrictions()

    def mask(self) -> NameMask:
        restrictions = self._log.restrictions()
        if self._mask[0] is not restrictions:
            aliases = {name: alias(number) for name, number in restrictions.banned.items()}
            self._mask = restrictions, NameMask(aliases)
        return self._mask[1]

    def check_game(self, game_id: str, caller: Caller) -> None:
        """Refuse an outsider a hidden game, or a hidden ladder's, as if it did not exist."""
        hidden = self._log.restrictions().hidden
        log = hidden and (self._games.cached(game_id) or self._games.load(game_id))
        if not log or hidden.isdisjoint((game_id, ladder_id := log.table.created["ladder"])):
            return
        log = self._games.load(game_id) or log  # seats may have changed since it was cached
        if not (is_member(log.table, caller) or self._is_in_ladder(ladder_id, caller)):
            raise no_such_game()

    def check_ladder(self, ladder_id: str, caller: Caller) -> None:
        """Refuse an outsider a hidden ladder, as if it did not exist."""
        is_hidden = ladder_id in self._log.restrictions().hidden
        if is_hidden and not self._is_in_ladder(ladder_id, caller):
            raise no_such_ladder()

    def narrow(self, search: GameSearch, caller: Caller) -> GameSearch:
        """Return a public search without the games that are hidden from the caller."""
        hidden = self._log.restrictions().hidden
        if not hidden or self._is_in_ladder(search.ladder, caller):
            return search
        return search._replace(hidden=hidden)

    def public_ladders(self, limit: int, cursor: str | None) -> Page[LadderSummary]:
        hidden = self._log.restrictions().hidden
        page, following = self._ladders.page(limit + len(hidden), cursor, None)
        shown = [ladder for ladder in page if ladder["id"] not in hidden]
        return Page(shown[:limit], shown[limit - 1]["id"] if len(shown) > limit else following)

    def _is_in_ladder(self, ladder_id: str | None, caller: Caller) -> bool:
        if not (caller.player and ladder_id and (log := self._ladders.load(ladder_id))):
            return False
        name = caller.player.name
        return name == log.ladder.terms["creator"] or name in log.ladder.entrants
