"""What each trick for speed is worth.

For a trick of the web server, a copy of the source is made without it, and the two servers play
32 games in alternating rounds, with the load of `moves` or of `batches`. The other tricks are timed
alone, in this process.
"""

import gc
import shutil
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.resources import files
from operator import getitem, mul
from pathlib import Path

import orjson

from benchmarks import batches, moves
from benchmarks.harness import (
    ROOT,
    Checkout,
    Figures,
    Running,
    interleave,
    report,
    report_rounds,
    roost_serve,
    run_load,
)
from domain.analysis.network import SCALE, Rows, Weights, network
from domain.games.interface import Inputs
from domain.games.registry import GAMES
from roost import sim
from service.api import schemas
from service.api.shapes import commands_of
from service.common import offload

ROUNDS = 24

_WORKER = "roost/server/gunicorn_worker.py"
_WITHOUT = {
    "concurrent commands are gathered": (
        "service/games/writer.py",
        {"self._gatherings[servers].run(attempts)": "self._attempt(attempts)"},
    ),
    "requests are read, then sent, together": (
        _WORKER,
        {
            "gevent.sleep(0)": "",
            "if not self._head and": "if False and",
            "gevent.sleep(0 if sock.reads else": "sock.reads or gevent.sleep(",
        },
    ),
    "connections are spread, with batches": (_WORKER, {"def server_class": "def unused"}),
    "requests are counted ahead": ("service/limits/quotas.py", {"limit // 200": "0"}),
}
_ROOMY_LIMITS = "--limit-address-requests", "50000", "--limit-address-players", "50000"


@contextmanager
def _copy_with(path: str, changes: dict[str, str]) -> Iterator[Checkout]:
    with tempfile.TemporaryDirectory() as folder:
        for package in ("domain", "roost", "service", "workers"):
            shutil.copytree(ROOT / package, Path(folder, package))
        text = (ROOT / path).read_text()
        for old, new in changes.items():
            if text.count(old) != 1:
                raise SystemExit(f"{path} no longer has {old!r} once; update this benchmark")
            text = text.replace(old, new)
        Path(folder, path).write_text(text)
        yield Checkout(Path(folder))


def _batches(server: Running) -> Figures:
    return run_load(batches.load(server, seconds=0))


def _web_server() -> None:
    for trick, (path, changes) in _WITHOUT.items():
        with (
            _copy_with(path, changes) as copy,
            roost_serve(flags=_ROOMY_LIMITS, limits=True) as ours,
            roost_serve(copy, _ROOMY_LIMITS, limits=True) as theirs,
        ):
            theirs.wait_until_idle()
            load = _batches if "batches" in trick else moves.one_round
            rounds = interleave(load, ours, theirs, 0, least_rounds=ROUNDS)
        report_rounds(trick, rounds, "moves_per_s", "moves/s", "without")
        report_rounds("", rounds, "server_cpu_ms_per_move", "ms CPU a move", "without")


def _micros(work: Callable[[], object], times: int) -> float:
    """Return the best of five mean times."""
    return min(timeit.repeat(work, number=times, repeat=5)) / times * 1e6


def _validation() -> None:
    shape, move = commands_of(GAMES["piou-piou"])["discard"], {"type": "discard", "card": "hen"}
    quick = _micros(lambda: schemas.load_quickly(shape, move), 2000)
    slow = _micros(lambda: schemas.load(shape, move), 2000)
    report("a well-formed command skips marshmallow", quick, "µs", "without", round(slow, 1))


def _sum_of(rows: Sequence[Sequence[int]]) -> list[int]:
    return [*map(sum, zip(*rows, strict=True))]


def _plain_log_odds(weights: Weights, inputs: Inputs) -> list[float]:
    """Do as `Network.log_odds` does, on lists."""

    def weighted(units: Sequence[int], rows: Rows) -> list[int]:
        return [sum(map(mul, units, column)) for column in zip(*rows, strict=True)]

    table, seats = inputs
    every = [row for seat in seats for row in map(getitem, weights["every"], seat)]
    shared = _sum_of([*map(getitem, weights["table"], table), *every])
    totals = [_sum_of([shared, *map(getitem, weights["own"], seat)]) for seat in seats]
    hidden = [[max(0, unit) for unit in total] for total in totals]
    bias = [SCALE * unit for unit in weights["second_bias"]]
    shared = _sum_of([bias, weighted(_sum_of(hidden), weights["second_every"])])
    totals = [_sum_of([shared, weighted(units, weights["second_own"])]) for units in hidden]
    return [
        sum(max(0, unit) * weight for unit, weight in zip(total, weights["output"], strict=True))
        / SCALE**3
        for total in totals
    ]


def _packed_weights() -> None:
    evaluator = GAMES["cluk-cluk"].evaluator
    inputs = evaluator.inputs(sim.new_game("cluk-cluk", 4, seed=1)._state, None)
    weights = orjson.loads((files("domain.analysis") / "weights" / evaluator.weights).read_bytes())
    packed = network(evaluator.weights)
    if packed.log_odds(inputs) != _plain_log_odds(weights, inputs):
        raise SystemExit("the packed network and the plain one disagree")
    quick = _micros(lambda: packed.log_odds(inputs), 200)
    slow = _micros(lambda: _plain_log_odds(weights, inputs), 200)
    report("packed weights, four seats of Cluk Cluk", quick, "µs", "without", round(slow))


def _switch_interval() -> None:
    def ten_system_calls() -> None:
        for _ in range(10):
            time.sleep(1e-6)

    def compute() -> None:
        while not done.is_set():
            pass

    done, usual = threading.Event(), sys.getswitchinterval()
    threading.Thread(target=compute, daemon=True).start()
    slow = _micros(ten_system_calls, 5) / 1000
    quick = offload._switching_quickly(lambda: _micros(ten_system_calls, 5)) / 1000
    done.set()
    work = "ten system calls beside the background thread"
    report(work, quick, "ms", f"at Python's {usual * 1000:g} ms", round(slow, 1))


def _frozen_modules() -> None:
    import_module("roost.server.application")
    slow = _micros(gc.collect, 1) / 1000
    gc.freeze()
    quick = _micros(gc.collect, 1) / 1000
    gc.unfreeze()
    report("a full collection after gc.freeze()", quick, "ms", "without", round(slow, 1))


def main() -> None:
    _validation()
    _packed_weights()
    _switch_interval()
    _frozen_modules()
    _web_server()
