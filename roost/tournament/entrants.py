"""Finds a tournament's bots, and gives each a name and the folder that it runs in."""

import codecs
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from domain.bots import HOUSE_BOTS
from domain.bots.names import SECOND_NAMES
from roost.bots import BotNotLoaded
from roost.bots.loading import split_spec
from roost.bots.programs import Program, function_program, program_for, with_absolute_paths

_MAIN_FILES = ("run", "bot.py", "bot.js")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs")
_SHELLS = ("sh", "bash", "dash", "zsh")
_RESERVED_NAMES = HOUSE_BOTS.keys() - SECOND_NAMES.keys()
"""An entrant may be called `expert` or `gentle`, as before those house bots came."""


class Entrant(NamedTuple):
    """`bot` is a house bot's name, or a program."""

    name: str
    bot: str | Program


def named_bot(spec: str) -> Entrant:
    """The entrant for `module:name` or `exec:COMMAND`. It runs in the folder of its main file."""
    program = program_for(spec)
    if not program.is_function:
        command, main = with_absolute_paths(program.command), program.source
        return Entrant(spec, Program(command, main.parent if main else Path.cwd(), source=main))
    module, function = split_spec(spec)
    if program.source:
        return Entrant(spec, _function_in(program.source, function))
    top = re.split(r"[./]", module.removeprefix("./"))[0]
    if module.endswith(".py") or not (Path(top).is_dir() or find_spec(top)):
        raise BotNotLoaded(f"there is no module {module!r} in {Path.cwd()} or installed")
    return Entrant(spec, program)


def is_path(given: str) -> bool:
    """Say whether an argument names a file or a folder, and not a house bot or a command."""
    if given in HOUSE_BOTS:
        return given not in _RESERVED_NAMES and Path(given).is_dir()
    return os.path.exists(given)  # noqa: PTH110 (a command may be too long for Path)


def bots_in(path: Path, given: str, warn: Callable[[str], None]) -> list[Entrant]:
    """The entrants at a path: one submission, or a folder that holds many."""
    if path.is_file() or _named_main_file(path):
        if main := _main_file(path):
            return [Entrant(given, _program(main))]
        raise BotNotLoaded(f"{given} is not a .py or .js file; write a program as 'exec:COMMAND'")
    found: dict[Path, Program] = {}
    for entry in _entries(path):
        if main := _main_file(entry):
            found[entry] = _program(main)
        else:
            warn(f"{entry} is left out: it is not a bot, and holds no run, bot.py or bot.js.")
    if not found:
        fix = "give each a folder with run, bot.py or bot.js"
        if given in SECOND_NAMES:
            fix += f", or name the house bot as {SECOND_NAMES[given]!r}"
        raise BotNotLoaded(f"{given} holds no bot; {fix}")
    short = {entry: entry.stem if entry.is_file() else entry.name for entry in found}
    uses = Counter([*short.values(), *_RESERVED_NAMES])
    return [
        Entrant(short[entry] if uses[short[entry]] == 1 else str(entry), program)
        for entry, program in found.items()
    ]


def unique_names(entrants: list[Entrant]) -> tuple[str, ...]:
    """The entrants' names. A name that is given twice gets its place in the list.

    A house bot whose name a program has takes its second name, as it does on a server.
    """
    taken = {name for name, bot in entrants if isinstance(bot, Program)}
    names = [
        SECOND_NAMES.get(name, name) if isinstance(bot, str) and name in taken else name
        for name, bot in entrants
    ]
    # A file's name may hold bytes that are not text.
    names = [os.fsencode(name).decode(errors="replace") for name in names]
    while len(set(names)) < len(names):
        names = [
            f"{name} #{n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)
        ]
    return tuple(names)


def _entries(folder: Path) -> Iterator[Path]:
    """A folder's contents, without the likes of .git, __pycache__ and __MACOSX."""
    return (path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__")))


def _named_main_file(folder: Path) -> Path | None:
    files = {path.name.lower(): path for path in _entries(folder) if path.is_file()}
    return next((files[name] for name in _MAIN_FILES if name in files), None)


def _main_file(submission: Path) -> Path | None:
    if not submission.is_dir():
        return submission if submission.suffix in _SCRIPTS and submission.is_file() else None
    if main := _named_main_file(submission):
        return main
    entries = list(_entries(submission))
    scripts = [path for path in entries if path.suffix in _SCRIPTS]
    # An unpacked archive often has one more level.
    candidates = scripts or [path for path in entries if path.is_dir() and not path.is_symlink()]
    return _main_file(candidates[0]) if len(candidates) == 1 else None


def _program(main: Path) -> Program:
    main = main.absolute()
    if main.suffix == ".py":
        if re.search(rb"\bplay\b", main.read_bytes()):
            return _function_in(main, "play")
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
    runner = [word.strip() for word in runner] or ["sh"]
    is_shell = any(Path(word).name in _SHELLS for word in runner)
    if is_shell and os.fsencode(text) != content:
        return [*runner, "-c", text]  # the path then becomes the script's $0
    return runner


def _function_in(file: Path, function: str) -> Program:
    """A module runs in its own folder, or if it is part of a package, in the package's."""
    root = file.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return function_program(f"{file.relative_to(root)}:{function}", root, file)
