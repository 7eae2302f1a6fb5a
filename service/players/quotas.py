"""The limits on what an address or a player may do. All nodes share the counts."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from service.common.cache import Cache
from service.errors import RequestError, StoreFull, StoreUnavailable
from service.settings import Limits
from service.storage.capacity import Capacity
from service.storage.clock import Clock
from service.storage.counters import Budget, CounterRepository, Window

_HOUR, _DAY = 3600, 24 * 3600
_DISPUTES_A_GAME = 10
_BYTES_A_REQUEST = 10_000
_FULLEST_FOR_NEW_GAMES = 0.9
"""The rest of the store's memory is kept for the games that are running."""

_RATES: dict[str, tuple[int, str]] = {
    "token_requests": (10, "requests by one player in 10 seconds"),
    "address_requests": (10, "requests from one address in 10 seconds"),
    "address_players": (_HOUR, "new players from one address in an hour"),
    "games": (_DAY, "games created by one player in a day"),
    "disputes": (_DAY, "disputes by one player in a day"),
    "ladder_changes": (_DAY, "ladders created, changed or entered by one player in a day"),
    "bot_games": (_DAY, "house-bot games for one player in a day"),
    "address_bot_games": (_DAY, "house-bot games from one address in a day"),
    "all_bot_games": (_DAY, "house-bot games for all players together in a day"),
}
_HOLDINGS = {
    "hosted": "unfinished games that you created (GET /v1/me lists them); end one",
    "seated": "unfinished games that you sit in; finish or leave one",
    "ladders": "running ladders that you created; stop one",
}


class Quotas:
    """With `limits` None, only the store's memory limits a caller."""

    def __init__(
        self, counters: CounterRepository, capacity: Capacity, clock: Clock, limits: Limits | None
    ) -> None:
        self._counters = counters
        self._capacity = capacity
        self._clock = clock
        self._limits = limits
        self._prepaid = Cache[Window, int](10_000)
        self._spent_here = Cache[Window, int](10_000)

    def spend(self, rate: str, who: str, cost: int = 1) -> None:
        """Count `cost` against the field of `Limits` named `rate`, or refuse the request."""
        if self._limits is None or not cost:
            return
        limit, batch = getattr(self._limits, rate), cost
        if rate.endswith("requests"):
            # Requests are paid for a batch ahead, to spare each one a write and an fsync.
            cost = min(cost, limit)
            batch = max(cost, limit // 200)
        window, taken = self._window(rate, who), 0
        if (self._prepaid.get(window) or 0) < cost:
            taken = self._take(window, limit, cost, batch)
            if not taken:
                raise self._refusal(rate, limit)
        self._prepaid.put(window, (self._prepaid.get(window) or 0) + taken - cost, 1)

    def spend_bot_games(self, player_id: str, address: str, games: int) -> None:
        """Count house-bot games against all three of their limits. A refusal spends nothing."""
        self.check_bot_games(player_id, address, games)
        for rate, who, _ in self.bot_game_budget(player_id, address):
            self.spend(rate, who, games)

    def check_bot_games(self, player_id: str, address: str, games: int = 1) -> None:
        """Refuse a caller who has fewer than so many house-bot games left today."""
        for rate, who, limit in self.bot_game_budget(player_id, address):
            if self._counters.spent(self._window(rate, who)) + games > limit:
                raise self._refusal(rate, limit)

    def bot_game_budget(self, player_id: str, address: str) -> Budget:
        """Return the limits on a caller's house-bot games, for a worker to charge later.

        It names the limits themselves, because a worker is not started with them.
        """
        payers = {"bot_games": player_id, "address_bot_games": address, "all_bot_games": "all"}
        limits = self._limits
        return [(rate, who, getattr(limits, rate)) for rate, who in payers.items() if limits]

    def left_in(self, budget: Budget) -> tuple[int, int]:
        """Return what is left of a budget, and the time in milliseconds at which it renews."""
        windows = [(self._window(rate, who), limit) for rate, who, limit in budget]
        left, scarcest = min((limit - self._counters.spent(each), each) for each, limit in windows)
        return left, (scarcest.number + 1) * scarcest.seconds * 1000

    def charge(self, budget: Budget, cost: int) -> None:
        """Count work that has been done already against a budget. It is never refused."""
        for rate, who, limit in budget if cost else ():
            self._counters.take(self._window(rate, who), limit, 1, cost)

    def spend_on_audit(self, address: str, events: int) -> None:
        """Charge for auditing so many events, as the requests that would take as long."""
        self.spend("address_requests", address, events // 10)

    def spend_on_fold(self, address: str, events: int) -> None:
        """Charge for folding or sending so many events, as the requests that would take as long."""
        self.spend("address_requests", address, events // 30)

    def charge_for_answer(self, address: str, size: int) -> None:
        """Charge for an answer of so many bytes. It is made already, so it is never refused."""
        self.charge_requests(address, size // _BYTES_A_REQUEST)

    def spend_on_request(self, address: str, player_id: str) -> None:
        """Count one request against both its address and its player, or refuse it."""
        self.spend("address_requests", address)
        self.spend("token_requests", player_id)

    def charge_requests(self, address: str, cost: int) -> None:
        """Count work that has been done already as so many requests. It is never refused."""
        if self._limits is None or not cost:
            return
        with suppress(StoreUnavailable):
            try:
                self.spend("address_requests", address, cost)
            except RequestError:
                window = self._window("address_requests", address)
                self._take(window, self._limits.address_requests, 1, cost)
                self._prepaid.drop(window)

    def check_disputes(self, filed_in_game: int) -> None:
        if self._limits and filed_in_game >= _DISPUTES_A_GAME:
            detail = f"the limit is {_DISPUTES_A_GAME} disputes a player in one game, for good"
            raise RequestError("rate_limited", detail, retry_after=_DAY)

    def check_room(
        self, holding: Literal["hosted", "seated", "ladders"], count: Callable[[], int]
    ) -> None:
        """Refuse one more open game or ladder to a player who has the most that is allowed.

        Refuse a new game or ladder to anyone while the store is nearly full.
        """
        if holding != "seated" and not self.has_room_for_games():
            detail = "the store is nearly full, so no new game starts; running games can finish"
            raise RequestError("unavailable", detail, retry_after=60)
        if self._limits is None:
            return
        limit = self._limits.ladders if holding == "ladders" else self._limits.open_games
        if count() >= limit:
            detail = f"the limit is {limit} {_HOLDINGS[holding]} first"
            raise RequestError("rate_limited", detail, retry_after=60)

    def has_room_for_games(self) -> bool:
        return self._capacity.memory().share_used < _FULLEST_FOR_NEW_GAMES

    def _take(self, window: Window, limit: int, least: int, most: int) -> int:
        """Take from a shared count. While the store is full, each process counts for itself."""
        try:
            return self._counters.take(window, limit, least, most)
        except StoreFull:
            spent = self._spent_here.get(window) or 0
            taken = least if spent + least <= limit else 0
            self._spent_here.put(window, spent + taken, 1)
            return taken

    def _window(self, rate: str, who: str) -> Window:
        seconds = _RATES[rate][0]
        return Window(rate, who, self._clock.ms() // 1000 // seconds, seconds)

    def _refusal(self, rate: str, limit: int) -> RequestError:
        seconds, what = _RATES[rate]
        wait = seconds - self._clock.ms() // 1000 % seconds
        detail = f"the limit is {limit} {what}; try again in {wait} s"
        return RequestError("rate_limited", detail, retry_after=wait)
