"""Source for bots that start processes, and a check that those have ended."""

import subprocess
from pathlib import Path

from tests.support.processes import eventually

FIRST_MOVE = "def play(position): return position.snapshot['legal'][0]\n"

# It has one child in its process group, and one that has left the group.
HANGS_WITH_CHILDREN = """
import os, subprocess, time
def play(position):
    children = [subprocess.Popen(["sleep", "120"], start_new_session=new) for new in (False, True)]
    with open("pids", "a") as pids:
        print(os.getpid(), *[child.pid for child in children], file=pids)
    time.sleep(120)
"""


def recorded(file="pids"):
    return Path(file).read_text().split() if Path(file).exists() else []


def assert_ended(pids):
    def states():
        listing = ["ps", "-o", "stat=", "-p", ",".join(pids)]
        return subprocess.run(listing, capture_output=True, text=True).stdout.split()

    assert pids
    eventually(lambda: all(state.startswith("Z") for state in states()), 15)
