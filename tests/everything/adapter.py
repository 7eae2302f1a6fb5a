"""The only file of this test that knows the service's inside. All others use HTTP or `domain`."""

import json
from unittest.mock import patch

from click.testing import CliRunner

from domain.ladders.spreadsheets import games_csv
from roost.cli.verify import command as verify_command
from roost.evidence.standings.detail import detail
from roost.evidence.standings.scores import game_results
from roost.evidence.verifier.game import verify
from service.api.app import create_app
from service.bootstrap import Service
from service.common.blocking import BlockingCalls
from service.common.listener import Listener
from service.moderation.admin import Note
from service.settings import Limits, Settings
from service.storage.archive_address import sqlite_url
from service.storage.redis.connection import Server
from service.storage.redis.servers import server_at
from service.storage.redis.store_format import check_format
from service.storage.store import Store
from service.storage.tasks import QUEUES
from tests.support.world import ManualClock
from workers.bootstrap import task_runner
from workers.dispatcher import Dispatcher

__all__ = ["SERVER_PACKAGES", "Listener", "ManualClock"]

SERVER_PACKAGES = ("service.", "workers.")
_NOTE = Note("operator")


def real_database(url):
    return server_at(url)


def fake_database(client):
    pool = client.connection_pool
    return Server(lambda **more: pool.connection_class(**{**pool.connection_kwargs, **more}))


def patient_archive():
    """Keep a busy machine from looking like an archive that hangs. That limit is in real time."""
    run = BlockingCalls.run
    return patch.object(BlockingCalls, "run", lambda self, work, seconds=None: run(self, work, 60))


class Deployment:
    """Two web nodes and a third process, for workers and the operator, on one store and archive."""

    def __init__(self, db, folder, clock, limits, archive_after):
        check_format(db)
        self._db, self._clock = db, clock
        self._settings = Settings(
            "",
            key_file=str(folder / "signing.key"),
            limits=Limits(**limits),
            archive_url=sqlite_url(folder / "archive.db"),
            archive_after=archive_after,
            archive_overlap=archive_after // 10,
        )
        self._services, self.apps = {}, {}
        self.restart_workers()
        for node in (0, 1):
            self.restart(node)

    def restart(self, node):
        """Replace a web node with one whose caches are empty."""
        self.apps[node] = create_app(self._start(node))

    def restart_workers(self):
        self._back = self._start("workers")
        run = task_runner(self._back).run
        self._dispatcher = Dispatcher(self._back.store.schedule, self._clock, run)

    def work(self, queues=QUEUES):
        """Run one job from each queue that has something due. Return whether any had."""
        pauses = [self._dispatcher.dispatch(queue) for queue in queues]
        return not all(pauses)

    def beat(self):
        self._services[0].heartbeat.beat()

    def trim_feed(self):
        self._services[0].feed_trimmer.trim()

    def ban(self, name):
        self._back.admin.ban(name, _NOTE)

    def unban(self, name):
        self._back.admin.unban(name, _NOTE)

    def hide(self, some_id):
        self._back.admin.hide(some_id, _NOTE)

    def unhide(self, some_id):
        self._back.admin.unhide(some_id, _NOTE)

    def reset_token(self, name):
        return self._back.admin.reset_token(name, _NOTE)

    def stop_ladder(self, ladder_id):
        self._back.admin.stop_ladder(ladder_id, _NOTE)

    def close_dispute(self, dispute_id, status, ruling):
        self._back.disputes.close(dispute_id, status, ruling)

    def rebuild(self):
        """Make the derived data again, and return the problems that were met."""
        problems = self._back.rebuild.run(lambda ids: ids).problems
        self._back.sign_ups.index_names()
        return problems

    def close(self):
        for name in list(self._services):
            self._stop(name)

    def _start(self, name):
        self._stop(name)
        service = Service(self._settings, Store(self._db, self._settings, self._clock))
        service.keyring.publish()
        self._services[name] = service
        assert service.store.archive_check.at_start() == []
        return service

    def _stop(self, name):
        if service := self._services.pop(name, None):
            service.store.notifications.close()
            service.store.archive.close()


def fresh_standings(ladder):
    """Return a ladder's page with real names, worked out with no cache."""
    return detail(ladder)


def fresh_games_csv(ladder, is_shown, row_name):
    return games_csv(
        [it for it in game_results(ladder) if is_shown(it.game)], row_name, ladder=True
    )


def replay_problems(replay, evidence, keys):
    return verify(replay, (), keys, evidence=evidence)["problems"]


def ladder_problems(folder):
    """Run `roost verify --ladder` on a downloaded ladder, and return its problems."""
    result = CliRunner().invoke(verify_command, ["--ladder", str(folder), "--json", "--jobs", "1"])
    if not result.stdout.startswith("{"):
        return [result.output or repr(result.exception)]
    return json.loads(result.stdout)["problems"]
