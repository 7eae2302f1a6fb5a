"""The limits on what an address or a player may do. All nodes share the counts."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from service.common.cache import Cache
from service.common.proposals import Addition, Proposal
from service.errors import RequestError, StoreFull, StoreUnavailable
from service.players.caller import Player
from service.settings import Limits
from service.storage.capacity import Capacity
from service.storage.clock import Clock
from service.storage.counters import DAY, Budget, CounterRepository, Window
from service.storage.game_index import GameIndex, Role
from service.storage.ladders import LadderRepository

_HOUR = 3600
_DISPUTES_A_GAME = 10

_RATES: dict[str, tuple[int, str]] = {
    "token_requests": (10, "requests by one player in 10 seconds"),
    "address_requests": (10, "requests from one address in 10 seconds"),
    "address_players": (_HOUR, "new players from one address in an hour"),
    "games": (DAY, "games created by one player in a day"),
    "disputes": (DAY, "disputes by one player in a day"),
    "ladder_changes": (DAY, "ladders created, changed or entered by one player in a day"),
    "bot_games": (DAY, "house-bot games for one player in a day"),
    "address_bot_games": (DAY, "house-bot games from one address in a day"),
    "all_bot_games": (DAY, "house-bot games for all players together in a day"),
}
_HOLDINGS = {
    "table": "unfinished games that you created (GET /v1/me lists them); end one",
    "seat": "unfinished games that you sit in; finish or leave one",
    "ladder": "running ladders that you created; stop one",
}
_DAILY = {"game": "games", "dispute": "disputes", "ladder_change": "ladder_changes"}


class Payer(NamedTuple):
    """Whom a request is counted against. Play is counted apart, so reading cannot use it up."""

    address: str
    player: Player | None = None
    is_play: bool = False


class Quotas:
    """With `limits` None, only the store's memory limits a caller."""

    def __init__(
        self,
        counters: CounterRepository,
        capacity: Capacity,
        games: GameIndex,
        ladders: LadderRepository,
        clock: Clock,
        limits: Limits | None,
    ) -> None:
        self._counters = counters
        self._capacity = capacity
        self._games = games
        self._ladders = ladders
        self._clock = clock
        self._limits = limits
        self._prepaid = Cache[Window, int](10_000)
        self._spent_here = Cache[Window, int](10_000)

    def spend_requests(self, payer: Payer, cost: int) -> None:
        """Count so many requests, or refuse them."""
        for rate, who in self._request_rates(payer):
            self._spend(rate, who, cost)

    def charge_requests(self, payer: Payer, cost: int) -> None:
        """Count work that has been done already as so many requests. It is never refused."""
        for rate, who in self._request_rates(payer) if cost else ():
            with suppress(StoreUnavailable):
                try:
                    self._spend(rate, who, cost)
                except RequestError:
                    self._take(window := self._window(rate, who), 1, cost)
                    self._prepaid.drop(window)

    def admit(self, payer: Payer, proposal: Proposal[Any]) -> None:
        """Count all that a request would add, or else refuse it and count nothing."""
        adds, player = proposal.adds, payer.player
        if {"table", "ladder", "submission"} & {*adds} and not self._capacity.has_room_for_games():
            detail = "the store is nearly full, so no new game starts; running games can finish"
            raise RequestError("unavailable", detail, retry_after=60)
        if self._limits is None:
            return
        if "dispute" in adds and proposal.earlier_disputes >= _DISPUTES_A_GAME:
            detail = f"the limit is {_DISPUTES_A_GAME} disputes a player in one game, for good"
            raise RequestError("rate_limited", detail, retry_after=DAY)
        rates = [("address_players", payer.address)] if "player" in adds else []
        if player:
            self._check_holdings(player, adds, self._limits)
            rates += [(_DAILY[each], player.id) for each in adds if each in _DAILY]
        has_bots = "bot_game" in adds or "bot_ladder" in adds
        bot_rates = [(rate, who) for rate, who, _ in self.bot_budget(payer)] if has_bots else []
        for rate, who in bot_rates:
            if self._counters.spent(self._window(rate, who)) >= getattr(self._limits, rate):
                raise self._refusal(rate)
        for rate, who in rates + (bot_rates if "bot_game" in adds else []):
            self._spend(rate, who, 1)

    def bot_budget(self, payer: Payer) -> Budget:
        """Return the limits on a caller's house-bot games, for a worker to charge later.

        It names the limits themselves, because a worker is not started with them.
        """
        if not (self._limits and payer.player):
            return []
        payers = {"bot_games": payer.player.id, "address_bot_games": payer.address}
        payers["all_bot_games"] = "all"
        return [(rate, who, getattr(self._limits, rate)) for rate, who in payers.items()]

    def _check_holdings(self, player: Player, adds: Sequence[Addition], limits: Limits) -> None:
        for holding in filter(_HOLDINGS.__contains__, adds):
            if holding == "ladder":
                held, limit = self._ladders.count_running(player.name), limits.ladders
            else:
                role: Role = "seated" if holding == "seat" else "hosted"
                held, limit = self._games.count_unfinished(role, player.name), limits.open_games
            if held >= limit:
                detail = f"the limit is {limit} {_HOLDINGS[holding]} first"
                raise RequestError("rate_limited", detail, retry_after=60)

    def _request_rates(self, payer: Payer) -> list[tuple[str, str]]:
        kind = "/play" if payer.is_play else ""
        own = [("token_requests", payer.player.id + kind)] if payer.player else []
        # The player's comes first, so that one who is over it does not use up their address's.
        return [*own, ("address_requests", payer.address + kind)] if self._limits else []

    def _spend(self, rate: str, who: str, cost: int) -> None:
        """Count `cost` against the field of `Limits` named `rate`, or refuse the request."""
        limit, batch = getattr(self._limits, rate), cost
        if rate.endswith("requests"):
            # Requests are paid for a batch ahead, to spare each one a write and an fsync.
            cost = min(cost, limit)
            batch = max(cost, limit // 200)
        window, taken = self._window(rate, who), 0
        if (self._prepaid.get(window) or 0) < cost:
            taken = self._take(window, cost, batch)
            if not taken and (self._prepaid.get(window) or 0) < cost:  # others may have paid ahead
                raise self._refusal(rate)
        self._prepaid.put(window, (self._prepaid.get(window) or 0) + taken - cost, 1)

    def _take(self, window: Window, least: int, most: int) -> int:
        """Take from a shared count. While the store is full, each process counts for itself."""
        limit = getattr(self._limits, window.rate)
        try:
            return self._counters.take(window, limit, least, most)
        except StoreFull:
            spent = self._spent_here.get(window) or 0
            taken = least if spent + least <= limit else 0
            self._spent_here.put(window, spent + taken, 1)
            return taken

    def _window(self, rate: str, who: str) -> Window:
        return Window.at(self._clock.ms(), rate, who, _RATES[rate][0])

    def _refusal(self, rate: str) -> RequestError:
        seconds, what = _RATES[rate]
        wait = seconds - self._clock.ms() // 1000 % seconds
        detail = f"the limit is {getattr(self._limits, rate)} {what}; try again in {wait} s"
        return RequestError("rate_limited", detail, retry_after=wait)
