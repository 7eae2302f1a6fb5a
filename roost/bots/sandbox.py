"""The built-in sandbox, and a check that a command is one.

docs/reference/sandbox.md has its limits.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import orjson

from roost.bots import memory_watch
from roost.bots.programs import WRAPPER_CHECK_SECONDS, Program

MEGABYTES = 512

_PROCESSES = 64
_DISK_BYTES = 64 * 1024 * 1024
_NOBODY = "65534"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_ROOT = Path(__file__).parents[2]

_PROBE = """
import glob, os, socket, sys
import roost.bots.host
secret, port, *files = sys.argv[1:]
def has_secret(path):
    try:
        with open(path, "rb") as file: return f"{secret}=".encode() in file.read()
    except OSError: return False
if secret in os.environ or any(map(has_secret, glob.glob("/proc/*/environ"))):
    print("see this command's environment, which may hold a token")
for file in filter(os.path.exists, files): print("see", os.path.dirname(file))
with socket.socket() as own:
    own.settimeout(2)
    if own.connect_ex(("127.0.0.1", int(port))) == 0: print("reach this machine's servers")
"""


class NoSandbox(Exception):
    """Bots cannot be confined. The message says why."""


def bubblewrap(megabytes: int = MEGABYTES) -> tuple[str, ...]:
    """Return the sandbox as a wrapper, in the form that `--wrap` has."""
    if sys.platform != "linux" or not (bwrap := shutil.which("bwrap")):
        fix = "install it (`apt install bubblewrap`), or give a container with --wrap"
        raise NoSandbox(f"the sandbox needs bubblewrap, on Linux; {fix}")
    node = shutil.which("node")
    programs = [Path(sys.executable).parent, *([Path(node).parent] if node else [])]
    libraries = _ROOT, Path(orjson.__file__).parents[1]
    # Not the whole of `_ROOT`: in a clone, that may hold the server's data.
    packages = [_ROOT / name for name in ("roost", "domain", "service")]
    shown = [*_SYSTEM, *Path("/etc").glob("java*"), sys.base_prefix, sys.prefix, libraries[1]]
    shown += [*packages, *(it for it in (node, bwrap) if it and not it.startswith(_SYSTEM))]
    binds = _options("--ro-bind-try", [(it, it) for it in (*shown, "{folder}")])
    variables = {
        "PATH": os.pathsep.join(map(str, [*programs, "/usr/local/bin", "/usr/bin", "/bin"])),
        "PYTHONPATH": os.pathsep.join(map(str, libraries)),
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "OMP_NUM_THREADS": "1",
    }
    words = [sys.executable, "-I", "-S", memory_watch.__file__, str(megabytes)]
    if os.geteuid() == 0:
        # No limit on processes holds for root. In this first layer, the user `nobody`
        # can reach the files that the sandbox is to show.
        parents = dict.fromkeys(["/tmp", "{folder}", *(str(Path(str(it)).parent) for it in shown)])
        words += [bwrap, "--die-with-parent", *(word for it in parents for word in ("--dir", it))]
        words += [*binds, "--bind", "/proc", "/proc", "--dev", "/dev"]
        words += ["setpriv", "--reuid", _NOBODY, "--regid", _NOBODY, "--clear-groups"]
    words += [bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    words += ["--die-with-parent", "--new-session", "--clearenv"]
    words += [*_options("--setenv", variables.items()), "--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        words += ["--size", str(_DISK_BYTES), "--tmpfs", folder]
    words += [*binds, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "{folder}"]
    limits = f"--data={megabytes << 20} --nproc={_PROCESSES} --fsize={_DISK_BYTES} --nofile=256"
    return (*words, "prlimit", *limits.split(), "--core=0", "--", "nice", "--")


def require_sandbox(wrapper: tuple[str, ...], hidden: Iterable[Path] = ()) -> None:
    """Run a probe under a wrapper. Refuse it if the probe gets out, or finds a `hidden` path."""
    secret = f"ROOST_{secrets.token_hex(8).upper()}"
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as server:
        own, rival = Path(scratch, "own"), Path(scratch, "rival")
        own.mkdir()
        own.chmod(0o755)
        rival.touch()
        files = [str(path.absolute()) for path in (rival, *hidden)]
        probe = sys.executable, "-P", "-c", _PROBE, secret, str(server.getsockname()[1]), *files
        try:
            run = subprocess.run(
                Program(probe, own).wrapped(wrapper).command,
                input=b"",
                capture_output=True,
                cwd=own,
                env={**os.environ, secret: "1"},
                timeout=WRAPPER_CHECK_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise NoSandbox(f"the sandbox does not start: {error}") from None
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip()[-500:] or f"status {run.returncode}"
        needs = (
            "bubblewrap 0.8 or later with user namespaces, or a container that runs Roost's Python"
        )
        raise NoSandbox(f"the sandbox does not start: {said}. It takes {needs}")
    if found := run.stdout.decode(errors="replace").splitlines():
        raise NoSandbox(f"that is no sandbox: a bot could {', and '.join(found[:4])}")


def _options(option: str, pairs: Iterable[tuple[object, object]]) -> list[str]:
    return [word for first, second in pairs for word in (option, str(first), str(second))]
