"""The one place where the parts of the service are put together."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from service.keyfile import load_signer
from service.quotas import Quotas
from service.settings import Settings
from service.signing import Signer
from service.store import public_keys
from service.store.cache import Cache
from service.store.clock import Clock
from service.store.database import Database
from service.store.game_logs import GameLogs
from service.store.hub import Hub
from service.store.opening import open_store, reopen_store

if TYPE_CHECKING:
    from service.ladders.ladder import Ladder
    from service.players import Player
    from service.tables.watching import Feed

_CACHED_TOKENS = 10_000
_CACHED_LADDER_RECORDS = 100_000


@dataclass
class Service:
    """What the use cases work with. It holds caches, and nothing that a restart would lose."""

    settings: Settings
    db: Database
    clock: Clock
    games: GameLogs
    hub: Hub
    quotas: Quotas
    _signer: Signer | None
    ladders: Cache["Ladder"] = field(default_factory=lambda: Cache(_CACHED_LADDER_RECORDS))
    tokens: Cache[tuple["Player", float]] = field(default_factory=lambda: Cache(_CACHED_TOKENS))
    feeds: WeakValueDictionary[str, "Feed"] = field(default_factory=WeakValueDictionary)

    @property
    def signer(self) -> Signer:
        if self._signer is None:
            raise RuntimeError("this process was given no signing key")
        return self._signer


def assemble(settings: Settings, db: Database, clock: Clock | None = None) -> Service:
    service = _wire(settings, db, clock)
    if settings.key_file:
        public_keys.publish(db, service.signer.key, service.clock.now())
    return service


def connect(settings: Settings) -> Service:
    return assemble(settings, open_store(settings.redis_url))


def connect_child(settings: Settings) -> Service:
    """Its parent has checked the store and published the key, so it can start during an outage."""
    return _wire(settings, reopen_store(settings.redis_url, settings.primaries))


def _wire(settings: Settings, db: Database, clock: Clock | None = None) -> Service:
    clock = clock or Clock(db)
    signer = load_signer(Path(settings.key_file)) if settings.key_file else None
    quotas = Quotas(db, clock, settings.limits)
    return Service(settings, db, clock, GameLogs(db), Hub(db), quotas, signer)
