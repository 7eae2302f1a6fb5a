"""Measures Roost and its peers in one run, on loopback, and prints the ratios.

./run bench [NAME...]                                   the named benchmarks, or all of them
./run bench fairness ROW...                             only these rows of that benchmark
./run bench compare PATH_OR_REVISION [--moves ROUNDS]   this checkout beside another one
"""

import importlib
import os
import platform
import sys

NAMES = (
    "moves",
    "batches",
    "shortcuts",
    "replicas",
    "spectators",
    "playouts",
    "environments",
    "storage",
    "workers",
    "move_times",
    "fairness",
    "growth",
    "archive",
    "feed",
    "first_visit",
    "ladder",
    "class_ladder",
    "long_ladders",
    "reading",
    "arena",
    "sprt",
    "luck",
    "evaluator",
    "everything",
)


def run(name: str, *arguments: str) -> None:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{(module.__doc__ or name).splitlines()[0]}", flush=True)
    module.main(*arguments)


def main(arguments: list[str]) -> None:
    are_names = set(arguments) <= set(NAMES)
    if not are_names and arguments[0] not in ("compare", "fairness"):
        sys.exit(f"{__doc__}\nThe names are: {' '.join(NAMES)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if are_names:
        for name in arguments or NAMES:
            run(name)
    else:
        run(*arguments)


main(sys.argv[1:])
