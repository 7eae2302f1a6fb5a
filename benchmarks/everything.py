"""All features at once, in random order: the test in tests/everything, for as long as you like.

STEPS=100000    how many steps to take; 10,000 unless given
SEED=7          repeats an earlier search
KEEP_GOING=1    collects each kind of fault, and does not stop at the first
"""

import gc
import os
import secrets
import sys
import tempfile
import time
from contextlib import closing

import redis

from tests.everything.adapter import real_database
from tests.everything.machine import search
from tests.everything.routes import not_driven
from tests.everything.run import Fault, Findings
from tests.support.processes import RedisServer


def main() -> None:
    steps = int(os.environ.get("STEPS", 10_000))
    seed = int(os.environ.get("SEED") or secrets.randbelow(10**6))
    findings = Findings(keep_going=bool(os.environ.get("KEEP_GOING")))
    print(f"SEED={seed} STEPS={steps}", flush=True)
    gc.freeze()  # collecting less often makes the search about 5% quicker
    gc.set_threshold(20_000)
    began = time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder, "--appendonly", "no") as server,
        closing(real_database(server.url)) as db,
        redis.Redis.from_url(server.url, protocol=2) as client,
    ):
        try:
            search(db, client, findings, seed, steps)
        except Fault:
            print("Stopped at the first fault.")
    _report(findings, time.perf_counter() - began)
    if findings.faults:
        sys.exit(f"Kinds of fault: {len(findings.faults)}")


def _report(findings: Findings, seconds: float) -> None:
    for _, report in sorted(findings.faults.items()):
        print(f"\nFAULT {report}")
    print(f"\n{findings.steps:,} steps in {seconds:.0f} s: {findings.steps / seconds:.0f} a second")
    for what, times in sorted(findings.reached.items()):
        print(f"{times:9,}  {what}")
    for route in not_driven(findings.routes, findings.driven):
        print(f"not driven: {route}")
