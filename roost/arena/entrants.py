"""Finds an offline contest's bots, and gives each a name and the folder that it runs in."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from domain.bots import HOUSE_BOTS
from domain.bots.names import SECOND_NAMES
from roost.bots import BotNotLoaded
from roost.bots.loading import split_spec
from roost.bots.programs import Program, program_for, with_absolute_paths
from roost.bots.submissions import entries_of, function_in, main_file, named_main_file, program_of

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
        return Entrant(spec, function_in(program.source, function))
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
    if path.is_file() or named_main_file(path):
        if main := main_file(path):
            return [Entrant(given, program_of(main))]
        raise BotNotLoaded(f"{given} is not a .py or .js file; write a program as 'exec:COMMAND'")
    found: dict[Path, Program] = {}
    for entry in entries_of(path):
        if main := main_file(entry):
            found[entry] = replace(program_of(main), is_loose=entry.is_file())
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
