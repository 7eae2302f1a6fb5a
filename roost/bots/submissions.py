"""Finds the main file of a submission, and the command that runs it."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from roost.bots.loading import BotNotLoaded
from roost.bots.programs import Program, function_program

FORMS = "a file called run, bot.py or bot.js, or just one .py or .js file"

_MAIN_FILES = ("run", "bot.py", "bot.js")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs")
_SHELLS = ("sh", "bash", "dash", "zsh")


def entries_of(folder: Path) -> Iterator[Path]:
    """A folder's contents, without the likes of .git, __pycache__ and __MACOSX."""
    return (path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__")))


def named_main_file(folder: Path) -> Path | None:
    files = {path.name.lower(): path for path in entries_of(folder) if path.is_file()}
    return next((files[name] for name in _MAIN_FILES if name in files), None)


def main_file(submission: Path) -> Path | None:
    if not submission.is_dir():
        return submission if submission.suffix in _SCRIPTS and submission.is_file() else None
    if main := named_main_file(submission):
        return main
    entries = list(entries_of(submission))
    scripts = [path for path in entries if path.suffix in _SCRIPTS]
    # An unpacked archive often has one more level.
    candidates = scripts or [path for path in entries if path.is_dir() and not path.is_symlink()]
    return main_file(candidates[0]) if len(candidates) == 1 else None


def program_of(main: Path, within: Path | None = None) -> Program:
    """Return the program that has this main file. Its folder is never above `within`."""
    main = main.absolute()
    if main.suffix == ".py":
        if re.search(rb"\bplay\b", main.read_bytes()):
            return function_in(main, "play", within)
        runner = [sys.executable]
    elif main.suffix in _SCRIPTS:
        if not shutil.which("node"):
            raise BotNotLoaded(f"{main} needs Node.js, and there is no `node` on PATH")
        runner = ["node"]
    else:
        runner = _runner_of_script(main)
    return Program((*runner, str(main)), main.parent, source=main)


def _runner_of_script(main: Path) -> list[str]:
    """The words that go before the path of a `run` file.

    Archives often lose the x bit, and a shell cannot read the line ends of a script from Windows.
    """
    content = main.read_bytes()
    if b"\0" in content:  # a compiled program
        return [] if os.access(main, os.X_OK) else ["sh"]
    text = os.fsdecode(content.removeprefix(codecs.BOM_UTF8)).replace("\r\n", "\n")
    first_line = text.partition("\n")[0]
    runner = first_line[2:].split(maxsplit=1) if first_line.startswith("#!") else []
    # A wrapper would take an interpreter such as `--share-net` for an option of its own.
    runner = [word.strip() for word in runner] if runner and runner[0][0] != "-" else ["sh"]
    is_shell = any(Path(word).name in _SHELLS for word in runner)
    if is_shell and os.fsencode(text) != content:
        return [*runner, "-c", text]  # the path then becomes the script's $0
    return runner


def function_in(file: Path, function: str, within: Path | None = None) -> Program:
    """A module runs in its own folder, or if it is part of a package, in the package's."""
    root = file.parent
    while (root / "__init__.py").is_file() and root not in (root.parent, within):
        root = root.parent
    return function_program(f"{file.relative_to(root)}:{function}", root, file)
