"""Works on many replays on all cores, in order, and shows progress."""

import multiprocessing
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

import click

from roost.evidence.verifier.files.pairing import Pair
from roost.processes import tie_to_parent

T = TypeVar("T")

_BATCH_BYTES = 1 << 19
_BATCH_REPLAYS = 32
_HUGE_BYTES = 32 << 20
"""Nothing more is read until a file of this size is done, so that such files do not pile up."""
_FEW_BATCHES = 4
"""So few batches are done sooner here than other processes can start."""

_work: Callable[[Pair], Any]
"""In a worker process, what to do with each pair. It is sent once, as it may hold many receipts."""


def on_all_cores(
    work: Callable[[Pair], T], pairs: Iterable[Pair], jobs: int, few_batches: int = _FEW_BATCHES
) -> Iterator[T]:
    """Yield what `work` gives for each pair. Only a few batches are in memory at a time."""
    batches = _batches(pairs)
    for batch in islice(batches, None if jobs == 1 else few_batches):
        yield from map(work, batch)
    if not (following := next(batches, None)):
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, _init_worker, (work,)) as pool:
        pending: deque[Future[list[T]]] = deque()
        for batch in chain([following], batches):
            pending.append(pool.submit(_do_batch, batch))
            while len(pending) > (0 if _size(batch[-1]) > _HUGE_BYTES else 2 * jobs):
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def with_progress(findings: Iterable[T]) -> Iterator[T]:
    """Count the findings on standard error: in place on a terminal, or else in a rare line."""
    on_terminal = sys.stderr.isatty()
    interval = 0.5 if on_terminal else 10
    began = shown = time.monotonic()
    for count, finding in enumerate(findings, 1):
        yield finding
        if (now := time.monotonic()) - shown >= interval:
            shown, text = now, f"{count:,} checked, {count / (now - began):.0f} a second"
            click.echo(f"\r{text}\x1b[K" if on_terminal else text, err=True, nl=not on_terminal)
    if on_terminal and shown > began:
        click.echo("\r\x1b[K", err=True, nl=False)


def _batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    batch, size = [], 0
    for pair in pairs:
        batch.append(pair)
        size += _size(pair)
        if size >= _BATCH_BYTES or len(batch) == _BATCH_REPLAYS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _size(pair: Pair) -> int:
    return sum(len(source.content) for source in pair if source)


def _init_worker(work: Callable[[Pair], Any]) -> None:
    global _work
    _work = work
    tie_to_parent()


def _do_batch(batch: list[Pair]) -> list[Any]:
    return list(map(_work, batch))
