"""Which Python `./run` chooses, among stand-ins on PATH."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# It runs `-c` for real, as the Python that it claims to be. In place of Roost, it names itself.
_STAND_IN = """
import os, pathlib, re, shutil, sys, sysconfig
arguments = sys.argv[1:]
if arguments[0] == "-c":
    sys.implementation.name, minor, threaded = re.fullmatch(r"(\\w+) 3.(\\d+)(t?)", KIND).groups()
    sys.platform = os.environ["PLATFORM"]
    sys.version_info = (3, int(minor), 1, "final", 0)
    sysconfig.get_config_var = {"Py_GIL_DISABLED": len(threaded)}.get
    exec(arguments[1])
elif arguments[:2] == ["-m", "venv"]:
    (folder := pathlib.Path(arguments[-1], "bin")).mkdir(parents=True)
    shutil.copy(__file__, folder / "python")
elif "roost" in arguments:
    print(KIND, end="")
"""


@pytest.fixture
def run(tmp_path):
    """Puts Pythons on an otherwise bare PATH, and runs a copy of `./run`."""
    for folder in ("bin", "benchmarks"):
        (tmp_path / folder).mkdir()
    for name in ("run", "pyproject.toml", "constraints.txt", "benchmarks/requirements.txt"):
        shutil.copy(ROOT / name, tmp_path / name)
    for name in ("cat", "cksum", "dirname", "rm"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))

    def run(pythons, command="serve", platform="linux"):
        for name, kind in pythons.items():
            (program := tmp_path / "bin" / name).write_text(
                f"#!{sys.executable}\nKIND = {kind!r}{_STAND_IN}"
            )
            program.chmod(0o700)
        env = {"PATH": str(tmp_path / "bin"), "PLATFORM": platform}
        return subprocess.run([tmp_path / "run", command], env=env, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("python3", "chosen"),
    [
        ("cpython 3.11", "cpython 3.11"),
        ("cpython 3.14", "cpython 3.14"),
        ("cpython 3.10", "cpython 3.12"),
        ("cpython 3.15", "cpython 3.12"),
        ("cpython 3.14t", "cpython 3.12"),
        ("pypy 3.11", "cpython 3.12"),
    ],
)
def test_a_python_that_has_wheels_is_preferred(run, python3, chosen):
    done = run({"python3": python3, "python3.13": "cpython 3.13t", "python3.12": "cpython 3.12"})
    assert done.stdout == chosen
    assert done.stderr.startswith("Installing into")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("python3", "cpython 3.16"),
        ("python3", "cpython 3.14t"),
        ("python3", "pypy 3.11"),
        ("python3.15", "cpython 3.15"),
    ],
)
def test_another_python_is_used_after_a_warning(run, name, kind):
    done = run({"python3": "cpython 3.10", name: kind})
    warning, installing = done.stderr.splitlines()
    assert "install Python 3.14" in warning
    assert installing.startswith("Installing into")
    assert done.stdout == kind


def test_the_warning_comes_before_each_install_until_its_advice_is_taken(run, tmp_path):
    assert run({"python3": "cpython 3.15"}).stderr.startswith("Warning")
    assert run({}).stderr == ""
    assert f"delete {tmp_path}/.venv " in run({"python3.14": "cpython 3.14"}, "test").stderr
    shutil.rmtree(tmp_path / ".venv")
    done = run({})
    assert (done.stdout, "Warning" in done.stderr) == ("cpython 3.14", False)


def test_python_3_11_is_not_preferred_on_macos(run):
    done = run({"python3": "cpython 3.11", "python3.12": "cpython 3.12"}, platform="darwin")
    assert done.stdout == "cpython 3.12"


def test_an_old_python_is_refused(run):
    done = run({"python3": "cpython 3.10"})
    assert done.returncode == 1
    assert done.stderr == "Roost needs Python 3.11 or later, and found none on PATH.\n"
