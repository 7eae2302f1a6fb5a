"""A crowd plays through two web nodes and two workers, on loopback, while things are broken.

Each game moves to an archive in PostgreSQL as soon as it ends.
The seed fixes the order and the targets of the faults, and the players' dice. Deals and the
interleaving of processes differ from run to run.
"""

import os
import signal
import time
from collections import Counter
from contextlib import ExitStack
from random import Random
from typing import NamedTuple

import redis
import rq
from rq.serializers import JSONSerializer

from service.storage.redis import keys
from tests.support.crowd import PATIENCE_SECONDS, Crowd
from tests.support.lossy_proxy import LossyProxy
from tests.support.nodes import Worker, together, web_node
from tests.support.postgres import Postgres
from tests.support.processes import RedisServer, eventually
from tests.support.reckoning import reckon

_AN_APPEND = rb'"(moved|joined|created|paired|rated)"'
_AN_ENQUEUE = rb"RPUSH"
_AN_ARCHIVE_STEP = rb"roost:format"
_A_DELETION = rb"archived:last"
_LADDER_GAMES = 6
_ENTRANTS_GAMES = 2


class Outcome(NamedTuple):
    problems: list[str]
    faults: Counter
    setbacks: Counter
    games: int
    moves: int


class Rig:
    """The processes. Each fault is a method, which returns how often it struck."""

    def __init__(self, stack, folder, random, is_durable):
        self.random = random
        flags = [] if is_durable else ["--appendonly", "no"]
        self.redis = stack.enter_context(RedisServer(folder / "redis", *flags))
        self.direct = stack.enter_context(redis.Redis.from_url(self.redis.url, protocol=2))
        self.web_proxy = stack.enter_context(LossyProxy(self.redis.port))
        self.worker_proxy = stack.enter_context(LossyProxy(self.redis.port))
        self.postgres = stack.enter_context(Postgres(folder / "postgres.log"))
        archive = "--archive-url", self.postgres.url(), "--archive-after", 0
        web_flags = "--redis-url", self.web_proxy.url, *archive
        worker_flags = "--redis-url", self.worker_proxy.url, *archive
        self.webs = [web_node(folder / f"web{n}", *web_flags) for n in "12"]
        self.workers = [Worker(folder / f"worker{n}.log", *worker_flags) for n in "12"]
        stack.enter_context(together(*self.webs, *self.workers))

    def kill_web_process(self):
        """Between an append and its answer. It cannot be told whose it was, so both go."""
        for web in self.webs:
            eventually(web.is_ready, PATIENCE_SECONDS)
        pids = [web.children("roost.server.web")[-1] for web in self.webs]
        return self.web_proxy.intercept(_AN_APPEND, lambda: self._kill(pids))

    def kill_web_node(self):
        web = self.random.choice(self.webs)
        web.kill()
        web.start()
        return 1

    def kill_worker_in_mid_job(self):
        own = {pid for worker in self.workers for pid in worker.children()}

        def kill_busy():
            known = rq.Worker.all(self.direct, serializer=JSONSerializer)
            return self._kill([w.pid for w in known if w.pid in own and w.get_state() == "busy"])

        return self.worker_proxy.intercept(_AN_APPEND, kill_busy)

    def kill_redis(self):
        self.redis.kill()
        time.sleep(self.random.choice([0, 0.5, 3.5]))
        self.redis.start()
        return 1

    def kill_archivers_before_a_deletion(self):
        """While a game is in both stores."""

        def kill():
            return self._kill(self._archivers()) if self._is_a_game_in_both() else None

        return self.worker_proxy.intercept(_AN_ARCHIVE_STEP, kill, seconds=PATIENCE_SECONDS)

    def kill_archivers_after_a_deletion(self):
        def kill():
            return self._kill(self._archivers())

        return self.worker_proxy.intercept(_A_DELETION, kill, seconds=PATIENCE_SECONDS)

    def crash_postgresql(self):
        """Just after a deletion, so the game is lost unless its commit had been written."""

        def crash():
            self.postgres.stop(signal.SIGQUIT)
            return "deliver"

        struck = self.worker_proxy.intercept(_A_DELETION, crash, seconds=PATIENCE_SECONDS)
        if struck:
            self.postgres.start()
        return struck

    def empty_queues(self):
        def empty():
            emptied = sum(queue.empty() for queue in self._queues())
            return "deliver" if emptied else None

        return self.worker_proxy.intercept(_AN_ENQUEUE, empty, 2)

    def run_jobs_twice(self):
        seen = set()

        def copy():
            waiting = [(q, job) for q in self._queues() for job in q.jobs if job.id not in seen]
            for queue, job in waiting:
                seen.update([job.id, queue.enqueue(job.func_name, *job.args, result_ttl=0).id])
            return "deliver" if waiting else None

        return self.worker_proxy.intercept(_AN_ENQUEUE, copy, 10)

    def drop_replies_to_web(self):
        """One alone is mended by the node's own retry; a run of them reaches the clients."""
        return sum(self.web_proxy.intercept(_AN_APPEND, lambda: "lose", n) for n in (1, 20))

    def drop_replies_to_workers(self):
        return self.worker_proxy.intercept(_AN_APPEND, lambda: "lose", 4)

    def _archivers(self):
        return [pid for it in self.workers for pid in it.children("roost.server.worker archive")]

    def _is_a_game_in_both(self):
        live = [key[-24:].decode() for key in self.direct.keys(keys.everywhere("game"))]
        return bool(self.postgres.run("SELECT FROM logs WHERE id = ANY(%s)", [live]))

    def _awaiting_archive(self):
        return sum(self.direct.zcard(keys.due(part, "archive")) for part in keys.PARTITIONS)

    def _queues(self):
        return rq.Queue.all(self.direct, serializer=JSONSerializer)

    def _kill(self, pids):
        for pid in pids:
            os.kill(pid, signal.SIGKILL)
        return "lose" if pids else None


FAULTS = [name for name in vars(Rig) if not name.startswith("_")]


def fault_run(folder, seed, seconds, faults=FAULTS, without=None):
    """Strike with every one of `faults`, in shuffled rounds, until `seconds` have passed.

    `without` takes a safeguard away: the clients' "keys", or Redis's "append-only-file".
    """
    random, struck = Random(seed), Counter()
    with ExitStack() as stack:
        rig = Rig(stack, folder, random, is_durable=without != "append-only-file")
        crowd = stack.enter_context(Crowd([web.url for web in rig.webs], seed, without != "keys"))
        if without == "append-only-file":
            # As Redis does by default: a snapshot now and then.
            eventually(lambda: len(crowd.moves) >= 3, PATIENCE_SECONDS)
            rig.redis.call("SAVE")
        until = time.monotonic() + seconds
        while not struck or time.monotonic() < until:
            for fault in random.sample(faults, len(faults)):
                crowd.make_moves(20)
                crowd.open_ladder(_LADDER_GAMES)
                if without is None:
                    crowd.enter_a_ladder(_ENTRANTS_GAMES)
                struck[fault] += getattr(rig, fault)()
        crowd.play_out()
        eventually(lambda: not rig._awaiting_archive(), PATIENCE_SECONDS)
        problems = reckon(crowd, rig.redis.url, "--archive-url", rig.postgres.url())
    for process in (*rig.webs, *rig.workers):
        if "Traceback" in process.log.read_text():
            problems.append(f"{process.log} has a traceback")
    games = len(crowd.games) + (len(crowd.ladders) - len(crowd.entered)) * _LADDER_GAMES
    games += len(crowd.entered) * _ENTRANTS_GAMES
    return Outcome(problems, struck, crowd.setbacks, games, crowd.move_count)
