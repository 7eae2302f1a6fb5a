"""The service in this process, with a clock that only a test moves and workers that it runs."""

import time

import httpx

from service.api.app import create_app
from service.bootstrap import Service
from service.settings import Settings
from service.storage.clock import Clock
from service.storage.redis import keys
from service.storage.store import Store
from service.storage.tasks import QUEUES
from tests.support.api import Caller, register, seated
from workers.bootstrap import task_runner
from workers.dispatcher import Dispatcher


class ManualClock(Clock):
    """A clock that a test moves. Each reading adds a microsecond, so ids keep their order."""

    def __init__(self, micros=None):
        self._micros = micros or int(time.time()) // 86_400 * 86_400 * 1_000_000

    def micros(self):
        self._micros += 1
        return self._micros

    def advance(self, seconds):
        self._micros = self._micros // 1000 * 1000 + round(seconds * 1_000_000)


class World:
    def __init__(self, db, key_file, clock=None, **settings):
        self.db, self.clock = db, clock or ManualClock()
        self.settings = Settings("", key_file=str(key_file), **{"limits": None, **settings})
        self.service = Service(self.settings, Store(db, self.settings, self.clock))
        self.service.keyring.publish()
        self.service.admin.settle = lambda: None  # a test that needs it moves past the caches
        self.service.account_closing.settle = lambda: None
        self.tasks = task_runner(self.service)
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
        self.service.heartbeat.beat()
        self.clock.advance(seconds)
        self.db.call("SET", keys.HEARTBEAT, self.clock.ms())

    def go_down(self, seconds):
        """Time passes with no web node, and then one comes back."""
        self.service.heartbeat.beat()
        self.clock.advance(seconds)
        self.service.heartbeat.beat()

    def work(self, queues=QUEUES, rounds=10_000):
        """Dispatch until nothing is due, or for so many rounds. Jobs run at once, without RQ."""
        dispatcher = Dispatcher(self.service.store.schedule, self.clock, self.tasks.run)
        for _ in range(rounds):
            pauses = [dispatcher.dispatch(queue) for queue in queues]
            if all(pauses):
                return

    def scheduled(self, queue):
        return [task for _, task in self.service.store.schedule.earliest(queue, 1000)]

    def close(self):
        for node in self._nodes:
            node.close()
        self.service.store.notifications.close()
        self.service.store.archive.close()
        self.http.close()
