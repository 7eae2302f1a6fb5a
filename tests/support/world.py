"""The service in this process, with a clock that only a test moves and workers that it runs."""

import time

import httpx

from service import wiring
from service.api.app import create_app
from service.settings import Settings
from service.store import due
from service.store.clock import Clock
from service.work import chores, timekeeping
from tests.support.api import Caller, register, seated


class HandClock(Clock):
    """It creeps a microsecond a reading, so that ids keep their order."""

    def __init__(self, micros=None):
        self._micros = micros or int(time.time()) // 86_400 * 86_400 * 1_000_000

    def micros(self):
        self._micros += 1
        return self._micros

    def advance(self, seconds):
        self._micros = self._micros // 1000 * 1000 + round(seconds * 1_000_000)


class World:
    def __init__(self, db, key_file, clock=None, **settings):
        self.db, self.clock = db, clock or HandClock()
        self.settings = Settings("", key_file=str(key_file), **{"limits": None, **settings})
        self.service = wiring.assemble(self.settings, db, self.clock)
        transport = httpx.WSGITransport(app=create_app(self.service))
        self.http = httpx.Client(transport=transport, base_url="http://roost.test")
        self.spectator = Caller(self.http)
        self._nodes = []

    def node(self, db=None, **settings):
        """Another process on the same store, with caches of its own: also a restart."""
        settings = {"limits": self.settings.limits, **settings}
        self._nodes.append(World(db or self.db, self.settings.key_file, self.clock, **settings))
        return self._nodes[-1]

    def player(self, name=None):
        return register(self.http, name)

    def seated(self, *args, **options):
        return seated(self.http, *args, **options)

    def pass_time(self, seconds):
        """Time passes with the service up."""
        timekeeping.beat(self.service)
        self.clock.advance(seconds)
        self.db.call("SET", "roost:{service}:pulse", self.clock.ms())

    def go_down(self, seconds):
        """Time passes with no web node, and then one comes back."""
        timekeeping.beat(self.service)
        self.clock.advance(seconds)
        timekeeping.beat(self.service)

    def work(self, queues=due.QUEUES, rounds=10_000):
        """Do what workers would, until nothing is due or for so many rounds."""
        for _ in range(rounds):
            now = self.clock.ms()
            ready = {
                queue: [item for at, item in due.earliest(self.db, queue, 50) if at <= now]
                for queue in queues
            }
            if not any(ready.values()):
                return
            for queue, items in ready.items():
                if items:
                    chores.do(self.service, queue, due.lease(self.db, queue, items, now))

    def close(self):
        for node in self._nodes:
            node.close()
        self.service.hub.close()
        self.http.close()
