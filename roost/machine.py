"""How many cores, how much memory and how many files this process may use, in a container too."""

import math
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")


def cores(root: Path = _ROOT) -> int:
    """Return the number of cores, or the container's CPU quota, rounded up, if that is lower."""
    found = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    quotas = [*_numbers(root, "", "cpu.max")]
    quotas += _numbers(root, "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min([found, *(math.ceil(quota / period) for quota, period in quotas)])


def memory_bytes(root: Path = _ROOT) -> int:
    """Return the machine's memory, or the container's limit if that is lower."""
    limits = [*_numbers(root, "", "memory.max"), *_numbers(root, "memory", "memory.limit_in_bytes")]
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *(n for [n] in limits)])


def raise_file_limit(wanted: int) -> int:
    """Let this process open `wanted` files, or as many as it may. Return that number."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        soft = most
    return soft


def _numbers(root: Path, controller: str, *names: str) -> Iterator[list[int]]:
    """Yield the numbers in these files, for each control group that sets that limit.

    The limits of the process's own group and of all its parents apply. `controller` is empty for
    version 2 of control groups. A group with no limit has `max` or -1 in the file.
    """
    top = root / "sys/fs/cgroup" / controller
    own = Path(_own_group(root, controller).lstrip("/"))
    for group in (own, *own.parents):
        with suppress(OSError, ValueError):
            words = [word for name in names for word in (top / group / name).read_text().split()]
            if min(numbers := list(map(int, words))) > 0:
                yield numbers


def _own_group(root: Path, controller: str) -> str:
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                return path
    return "/"
