"""The time and memory that the verifier takes to read a long ladder's log, and to refuse junk."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import report

_VECTOR = Path(__file__).parents[1] / "tests" / "ladder_vectors" / "all-joined.json"
_RECORDS = 200_000
_READ = "from roost.evidence.verifier.ladder.folder import read_download; read_download('.')"
_VERIFY = ("-m", "roost", "verify")


def _measure(work: str, folder: Path, status: int, *arguments: str) -> None:
    """Run Python in a folder, and report its time and its peak memory."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        _, ended, usage = os.wait4(process.pid, 0)
    if (found := os.waitstatus_to_exitcode(ended)) != status:
        raise RuntimeError(f"{work}: the exit status is {found}, not {status}")
    report(work, time.perf_counter() - began, "s")
    report("  its peak memory", usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10), "MiB")


def main() -> None:
    files = json.loads(_VECTOR.read_text())["files"]
    paired_and_rated = files["events.jsonl"][3:5]
    replay = next(value for value in files.values() if "events" in value)
    with tempfile.TemporaryDirectory() as scratch:
        folder, log = Path(scratch), Path(scratch, "events.jsonl")
        for name in ("ladder.json", "keys.json"):
            (folder / name).write_text(json.dumps(files[name]))
        for saved, opener in (("plain", open), ("gzipped", gzip.open)):
            with opener(log, "wt") as file:
                for seq in range(1, _RECORDS + 1):
                    print(json.dumps({**paired_and_rated[seq % 2], "seq": seq}), file=file)
            _measure(f"reading {_RECORDS:,} records, {saved}", folder, 0, "-c", _READ)
        with log.open("w") as file:
            file.writelines("{}\n" * 1000 for _ in range(10_000))
        _measure("refusing a log of 30 MB of {}", folder, 2, *_VERIFY, "--ladder", ".")
        log.write_text(json.dumps(replay) + "\njunk" * 300_000)
        _measure("refusing 300,000 junk lines after a replay", folder, 2, *_VERIFY, log.name)
