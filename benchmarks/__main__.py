"""Measures Roost and its peers in one run, on loopback, and prints the ratios."""

import importlib
import os
import platform
import sys

PARTS = ("moves", "spectators", "playouts", "storage", "workers", "growth")

chosen = sys.argv[1:] or PARTS
if unknown := set(chosen) - set(PARTS):
    sys.exit(f"there is no benchmark {min(unknown)!r}; choose among {', '.join(PARTS)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for part in chosen:
    module = importlib.import_module(f"benchmarks.{part}")
    print(f"\n{(module.__doc__ or part).splitlines()[0]}", flush=True)
    module.main()
