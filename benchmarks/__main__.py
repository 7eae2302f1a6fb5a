"""Measures Roost and its peers in one run, on loopback, and prints the ratios.

./run bench [NAME...]                  the named benchmarks, or all of them
./run bench compare PATH_OR_REVISION   this checkout beside another one
"""

import importlib
import os
import platform
import sys

NAMES = (
    "moves",
    "batches",
    "replicas",
    "spectators",
    "playouts",
    "environments",
    "storage",
    "workers",
    "fairness",
    "growth",
    "archive",
    "ladder",
    "arena",
    "sprt",
    "everything",
)


def run(name: str, *arguments: str) -> None:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{(module.__doc__ or name).splitlines()[0]}", flush=True)
    module.main(*arguments)


def main(arguments: list[str]) -> None:
    is_comparison = len(arguments) == 2 and arguments[0] == "compare"
    if not is_comparison and not set(arguments) <= set(NAMES):
        sys.exit(f"usage: ./run bench [{'|'.join(NAMES)}]... | compare PATH_OR_REVISION")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if is_comparison:
        run(*arguments)
    else:
        for name in arguments or NAMES:
            run(name)


main(sys.argv[1:])
