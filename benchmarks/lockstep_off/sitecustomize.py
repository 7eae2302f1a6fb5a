"""Turns lockstep off in every Python process that has this folder on its PYTHONPATH.

Python imports `sitecustomize` at start-up, so the server needs no flag for the benchmark.
"""

from service.api.lockstep import Lockstep

if not hasattr(Lockstep, "next_stage"):
    raise SystemExit("Lockstep.next_stage is gone; update benchmarks/lockstep_off")
Lockstep.next_stage = lambda self: None
