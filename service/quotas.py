"""The caps on what an address or a player may do, shared between nodes."""

from typing import Literal

from domain.errors import RuleViolation
from service.settings import Limits
from service.store import counters, keys, listings
from service.store.cache import Cache
from service.store.clock import Clock
from service.store.database import Database

_HOUR, _DAY = 3600, 24 * 3600
_DISPUTES_A_GAME = 10

_RATES: dict[str, tuple[int, str]] = {
    "token_requests": (10, "requests by one player in 10 seconds"),
    "address_requests": (10, "requests from one address in 10 seconds"),
    "address_players": (_HOUR, "new players from one address in an hour"),
    "games": (_DAY, "games created by one player in a day"),
    "disputes": (_DAY, "disputes by one player in a day"),
    "ladder_changes": (_DAY, "ladders created or entered by one player in a day"),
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
    def __init__(self, db: Database, clock: Clock, limits: Limits | None) -> None:
        self._db = db
        self._clock = clock
        self._limits = limits
        self._allowances = Cache[int](10_000)

    def spend(self, rate: str, who: str, cost: int = 1) -> None:
        """Count `cost` against the field of `Limits` named `rate`, or refuse."""
        if self._limits is None or not cost:
            return
        limit, (seconds, what) = getattr(self._limits, rate), _RATES[rate]
        now, batch = self._clock.ms() // 1000, cost
        if rate.endswith("requests"):
            # These are counted a batch ahead, to spare each request a write and an fsync.
            cost = min(cost, limit)
            batch = max(cost, limit // 200)
        key, taken = keys.counter(rate, who, now // seconds), 0
        if (self._allowances.get(key) or 0) < cost:
            taken = counters.take(self._db, key, limit, cost, batch, seconds)
            if not taken:
                wait = seconds - now % seconds
                detail = f"the limit is {limit} {what}; try again in {wait} s"
                raise RuleViolation("rate_limited", detail, retry_after=wait)
        self._allowances.put(key, (self._allowances.get(key) or 0) + taken - cost, 1)

    def spend_bot_games(self, player_id: str, address: str, games: int) -> None:
        self.spend("bot_games", player_id, games)
        self.spend("address_bot_games", address, games)
        self.spend("all_bot_games", "all", games)

    def check_disputes(self, filed_in_game: int) -> None:
        if self._limits and filed_in_game >= _DISPUTES_A_GAME:
            detail = f"the limit is {_DISPUTES_A_GAME} disputes a player in one game, for good"
            raise RuleViolation("rate_limited", detail, retry_after=_DAY)

    def check_room(self, holding: Literal["hosted", "seated", "ladders"], player: str) -> None:
        if self._limits is None:
            return
        limit = self._limits.ladders if holding == "ladders" else self._limits.open_games
        if listings.count(self._db, listings.own(holding, player)) >= limit:
            detail = f"the limit is {limit} {_HOLDINGS[holding]} first"
            raise RuleViolation("rate_limited", detail, retry_after=60)
