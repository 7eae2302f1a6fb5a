"""The one place where the parts of the service are put together."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from service.keyfile import load_signer
from service.quotas import Quotas
from service.settings import Settings
from service.signing import Signer
from service.startup import StartupError
from service.store import public_keys
from service.store.cache import Cache
from service.store.clock import Clock
from service.store.database import Database, Unavailable
from service.store.game_logs import GameLogs
from service.store.hub import Hub
from service.store.opening import open_store

if TYPE_CHECKING:
    from service.ladders.ladder import Ladder
    from service.watching import Feed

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
    feeds: WeakValueDictionary[str, "Feed"] = field(default_factory=WeakValueDictionary)

    @property
    def signer(self) -> Signer:
        if self._signer is None:
            raise RuntimeError("this process was given no signing key")
        return self._signer


def assemble(settings: Settings, db: Database, clock: Clock | None = None) -> Service:
    clock = clock or Clock(db)
    signer = load_signer(Path(settings.key_file)) if settings.key_file else None
    if signer:
        public_keys.publish(db, signer.key, clock.now())
    quotas = Quotas(db, clock, settings.limits)
    return Service(settings, db, clock, GameLogs(db), Hub(db), quotas, signer)


def connect(settings: Settings) -> Service:
    return assemble(settings, open_store(settings.redis_url))


def connect_when_able(settings: Settings) -> Service:
    """For a child process: its parent has checked the settings, so the store is merely down."""
    while True:
        try:
            return connect(settings)
        except (StartupError, Unavailable):
            time.sleep(0.25)
