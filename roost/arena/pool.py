"""Plays a match on several cores. Authors' code runs only in the worker processes."""

import json
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any

from domain.bots import HOUSE_BOTS
from roost.arena.game import Outcome, play_game
from roost.arena.schedule import Match
from roost.bots import load_bot
from service.replays import replay_of
from service.signing import Signer


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def outcomes(match: Match, jobs: int) -> Generator[Outcome, None, None]:
    """Play a match on `jobs` processes, and yield the outcomes in the order of the games."""
    # Workers inherit this; without it, a bot that loops over a set of strings would not repeat.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(jobs, match.games), context, _init_worker) as pool:
        try:
            task = partial(_play_and_save, match, os.urandom(32))
            yield from pool.map(task, range(match.games), chunksize=1 + match.games // 5000)
        except BaseException:
            # A bot may be stuck in a loop, so waiting for it could take for ever.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _init_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # What bots print must not get into the results.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _bot(name: str) -> Any:
    return HOUSE_BOTS.get(name) or load_bot(name)


def _play_and_save(match: Match, throwaway_key: bytes, number: int) -> Outcome:
    outcome, events = play_game(match, [_bot(name) for name in match.bots], number)
    if match.replays:
        replay = replay_of(events, Signer(throwaway_key))
        path = match.replays / f"{replay['id']}.json"
        path.write_text(json.dumps(replay, ensure_ascii=False) + "\n", encoding="utf-8")
    return outcome
