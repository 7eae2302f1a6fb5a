"""Runs a command, and ends it when its processes together use too much memory.

    python -I -S memory_watch.py MEGABYTES COMMAND...

A limit of the kernel's covers one process, and no shared memory. This runs outside the sandbox,
where the bot cannot reach it. It is started for each bot, so it imports little.
"""

import os
import select
import sys
from contextlib import suppress

_CHECK_SECONDS = 0.25
_COUNTED = (b"RssAnon:", b"RssShmem:", b"VmSwap:")


def _read(path: str) -> bytes:
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        return file.read()


def _kilobytes(process: int) -> int:
    """Return the memory of a process and its descendants. One that has just ended has none."""
    total, left = 0, [process]
    while left:
        with suppress(OSError):
            folder, own = f"/proc/{left.pop()}/task", 0
            for thread in os.listdir(folder):  # noqa: PTH208
                with suppress(OSError):
                    left += map(int, _read(f"{folder}/{thread}/children").split())
                    # Not `splitlines`: a process can put a carriage return in its own name.
                    lines = () if own else _read(f"{folder}/{thread}/status").split(b"\n")
                    own += sum(int(it.split()[1]) for it in lines if it.startswith(_COUNTED))
            total += own
    return total


def main(megabytes: int, command: list[str]) -> int:
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:  # noqa: PTH123
        file.write("1000")  # if the machine runs out, bots go first
    if not os.access("/proc/thread-self/children", os.R_OK):
        sys.exit("this kernel does not list a process's children, so memory cannot be limited")
    # Bubblewrap's own process is inside the sandbox, where a bot can read its environment.
    child = os.posix_spawnp(command[0], command, {"PATH": "/usr/local/bin:/usr/bin:/bin"})
    ended = os.pidfd_open(child)
    while not select.select([ended], [], [], _CHECK_SECONDS)[0]:
        if _kilobytes(child) > megabytes * 1024:
            print(f"The bot is stopped: it uses over {megabytes} MiB of memory.", file=sys.stderr)
            return 137  # the sandbox ends with its parent
    return abs(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
