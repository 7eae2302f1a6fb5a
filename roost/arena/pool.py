"""Plays games on several cores. Users' code runs only in the workers' child processes."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import closing
from itertools import islice

from roost.arena.game import Outcome
from roost.arena.worker import Setup, Worker
from roost.bots.orphans import adopt_orphans, end_descendants

_HOUSE_DEALS_A_BATCH = 10
_QUIT_SECONDS = 2

_worker: Worker  # in a worker process


def outcomes(setup: Setup, numbers: Sequence[int], jobs: int) -> Generator[Outcome, None, None]:
    """Play the games that have these numbers on `jobs` processes. Yield them as they end."""
    if not numbers:
        return
    # Bots inherit this; without it, one that loops over a set of strings would not repeat.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    size = setup.match.seats
    is_house = all(isinstance(bot, str) for bot in setup.bots)
    if is_house:
        size *= min(_HOUSE_DEALS_A_BATCH, 1 + len(numbers) // (10 * jobs * size))
    starts = range(0, len(numbers), size)
    batches = (numbers[start : start + size] for start in starts)
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if is_house and _can_fork() else "spawn")
    with ProcessPoolExecutor(min(jobs, len(starts)), context, _start_worker, (setup,)) as pool:
        try:
            pending: set[Future[list[Outcome]]] = set()
            while pending := pending | {
                pool.submit(_play, batch) for batch in islice(batches, 2 * jobs - len(pending))
            }:
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                for future in done:
                    yield from future.result()
        except BaseException:
            # A bot may be thinking, so waiting for the games under way could take long.
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def outcomes_in_order(setup: Setup, jobs: int) -> Generator[Outcome, None, None]:
    """Play a whole match, and yield the outcomes in the order of the games."""
    early: dict[int, Outcome] = {}
    wanted = 0
    with closing(outcomes(setup, range(setup.match.games), jobs)) as games:
        for outcome in games:
            early[outcome.number] = outcome
            while wanted in early:
                yield early.pop(wanted)
                wanted += 1


def _can_fork() -> bool:
    """Say whether it is safe to fork. That saves a worker's start, which takes as long as 40 games.

    Workers for users' bots are never forked, since a forked worker would not run `atexit`.
    """
    return sys.platform == "linux" and threading.active_count() == 1


def _start_worker(setup: Setup) -> None:
    global _worker
    _worker = Worker(setup)
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which the bots would inherit
    signal.signal(signal.SIGTERM, _quit)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # it is ignored under nohup
        signal.signal(signal.SIGHUP, _quit)
    adopt_orphans()
    threading.Thread(target=_quit_with_parent, daemon=True).start()
    atexit.register(end_descendants)
    atexit.register(_worker.close)


def _play(numbers: Sequence[int]) -> list[Outcome]:
    return [_worker.play(number) for number in numbers]


def _quit(*_: object) -> None:
    # In a thread, with a limit: the code that this signal interrupted may hold a lock.
    stopping = threading.Thread(target=lambda: _worker.close(gently=False), daemon=True)
    stopping.start()
    stopping.join(_QUIT_SECONDS)
    end_descendants()
    os._exit(1)


def _quit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
