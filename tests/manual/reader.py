"""Follows a guide as its reader would: in one shell, with a new home folder and a free port."""

import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.manual import ROOT, blocks
from tests.support.processes import ROOST, free_port

_LEAVE_RUNNING = re.compile(r"(?m)^(.*?) +# leave it running$")

_PRELUDE = """
trap 'stop_all' EXIT
stop_all() { for job in $(jobs -p | sort -rn); do kill $job && wait $job || true; done; }
wait_until_serving() {
  curl -fs --retry 60 --retry-delay 1 --retry-all-errors $ROOST_URL | grep '<title>'
}
"""
_RUN = f"""#!/bin/sh
case "$*" in
  test | lint | generate) ;;  # CI runs the first two, and test_pages.py runs the generator
  test*) exec {shlex.quote(str(ROOT / "run"))} "$@" ;;
  *) exec {shlex.join(ROOST)} "$@" ;;  # it is installed already
esac
"""


def follow(home, *pages, before=None):
    """Run the pages' commands in order, from the clone `home/roost`. Return what they print.

    A Python block whose first line names a file is saved there. `before` gives, for the start of
    a block, what the text asks of the reader first.
    """
    port, steps = free_port(), [_PRELUDE]
    for language, code in (block for name in pages for block in blocks(name)):
        steps += [act for start, act in (before or {}).items() if code.startswith(start)]
        if language == "sh":
            steps.append(_LEAVE_RUNNING.sub(_in_another_terminal, code))
        elif named := re.match(r"# (\w+\.py)\n", code):
            steps.append(f"cat > {named[1]} <<'END_OF_FILE'\n{code}END_OF_FILE")
    script = "\n".join(steps).replace(":8000", f":{port}").replace("0.0.0.0", "127.0.0.1")
    (clone := home / "roost").mkdir()
    (clone / ".venv").symlink_to(sys.prefix)
    (clone / "run").write_text(_RUN)
    (clone / "run").chmod(0o755)
    (home / "guide.sh").write_text(script)
    with (home / "printed").open("w") as printed:
        command = ["bash", "-euo", "pipefail", home / "guide.sh"]
        options = {"cwd": clone, "env": _environment(home, port), "stdin": subprocess.DEVNULL}
        options |= {"stdout": printed, "stderr": printed, "start_new_session": True}
        with subprocess.Popen(command, **options) as shell:
            try:
                with suppress(subprocess.TimeoutExpired):
                    shell.wait(300)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
    text = re.sub(r'(?m)^\{"at": .*\n', "", (home / "printed").read_text())  # the server's log
    assert shell.returncode == 0, text[-5000:]
    return text


def _in_another_terminal(found):
    return f"{found[1]} &" + ("\nwait_until_serving" if " serve" in found[1] else "")


def _environment(home, port):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ROOST_")}
    return kept | {
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "ROOST_PORT": str(port),
        "ROOST_URL": f"http://127.0.0.1:{port}",
        "no_proxy": "127.0.0.1",
    }
