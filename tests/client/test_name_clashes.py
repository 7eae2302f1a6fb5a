"""A user's own `domain`, `service` or `workers` either works, or is named in one line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

GOLDEN = Path(__file__).parents[1] / "golden" / "piou-piou-forfeit.json"


def python(folder, *words, **env):
    return subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        timeout=60,
    )


def create(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("raise SystemExit('the file of the user was run')")


def test_the_client_loads_none_of_the_servers_packages():
    script = "import sys, roost.client, roost.cli.bot; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"domain", "service", "workers"} & set(loaded)


@pytest.mark.parametrize(
    ("file", "name"), [("domain.py", "domain.py"), ("domain/__init__.py", "domain")]
)
def test_the_environments_name_the_clash(tmp_path, file, name):
    create(tmp_path, file)
    (tmp_path / "train.py").write_text("from roost.env import piou_piou_v0")
    assert python(tmp_path, "train.py").stderr.splitlines()[-1] == (
        f"ImportError: roost.env cannot load: {tmp_path / name} hides Roost's own package "
        f"'domain'; rename it, for example to my_{name}"
    )


def test_the_text_for_language_models_names_the_clash(tmp_path):
    create(tmp_path, "domain.py")
    last = python(tmp_path, "-c", "import roost.llm").stderr.splitlines()[-1]
    assert last.startswith(f"ImportError: roost.llm cannot load: {tmp_path / 'domain.py'} hides")


def test_the_environments_name_a_module_that_the_script_has_already_imported(tmp_path):
    (tmp_path / "domain.py").write_text("")
    done = python(tmp_path, "-c", "import domain, roost.env")
    assert "domain.py hides Roost's own package" in done.stderr.splitlines()[-1]


def test_the_environments_load_beside_files_that_hide_nothing_they_need(tmp_path):
    create(tmp_path, "service.py", "workers.py", "domain/not_a_package.py")
    done = python(tmp_path, "-c", "import roost.env; print(roost.env.piou_piou_v0.env())")
    assert (done.stdout, done.stderr) == ("piou_piou_v0\n", "")


@pytest.mark.parametrize(
    ("command", "file"),
    [("verify", "domain.py"), ("arena", "service.py"), ("serve", "workers.py")],
)
def test_a_command_names_a_clash_on_the_python_path(tmp_path, command, file):
    create(tmp_path, file)
    done = python(tmp_path, "-m", "roost", command, "--help", PYTHONPATH=str(tmp_path))
    [line] = done.stderr.splitlines()
    assert line.startswith(f"Error: {tmp_path / file} hides Roost's own package")
    assert done.returncode == 2


def test_commands_work_beside_files_that_hide_nothing_they_need(tmp_path):
    create(tmp_path, "domain.py", "service.py", "workers.py")
    assert python(tmp_path, "-m", "roost", "verify", GOLDEN).returncode == 0
    done = python(tmp_path, "-m", "roost", "bot", "--help", PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stderr) == (0, "")
