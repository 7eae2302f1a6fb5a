"""From a bot's name on the command line to the command that runs it."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from roost.bots.loading import BotNotLoaded, module_file, split_spec

EXEC = "exec:"

WRAPPER_CHECK_SECONDS = 120  # a container's image may have to be fetched


@dataclass(frozen=True)
class Program:
    """A command and the folder that it runs in.

    `is_function` says that it is a Python function run by `roost.bots.host`. `source` is the bot's
    main file, if that is known. One that `is_loose` is a single file among its rivals'. One that
    runs from a copy has the `original` too.
    """

    command: tuple[str, ...]
    folder: Path
    is_function: bool = False
    source: Path | None = None
    is_loose: bool = False
    original: "Program | None" = None

    def copied_to(self, folder: Path) -> Self:
        """Copy the main file alone into a new folder, and return the program that runs there."""
        command, source = self.command, self.source
        if source:
            is_within = source.is_relative_to(self.folder)
            copy = folder / (source.relative_to(self.folder) if is_within else source.name)
            copy.parent.mkdir(parents=True)
            shutil.copy(source, copy)
            command = tuple(str(copy) if word == str(source) else word for word in command)
        folder.mkdir(exist_ok=True)
        return replace(self, command=command, folder=folder, original=self)

    def wrapped(self, wrapper: tuple[str, ...]) -> Self:
        """Return this program as it runs under a command such as `bwrap`."""
        places = {
            "{folder}": self.folder,
            "{python}": sys.base_prefix,
            "{venv}": sys.prefix,
            "{roost}": Path(__file__).parents[2],
        }
        original = self.original and self.original.wrapped(wrapper)
        for placeholder, path in places.items():
            wrapper = tuple(word.replace(placeholder, str(path)) for word in wrapper)
        return replace(self, command=(*wrapper, *self.command), original=original)


def function_program(spec: str, folder: Path, source: Path | None = None) -> Program:
    """The program that imports `module:name` in `folder`, and calls it."""
    return Program((sys.executable, "-P", "-m", "roost.bots.host", spec), folder, True, source)


def program_for(spec: str) -> Program:
    """The program for `exec:COMMAND` or `module:name`. It runs in the current folder."""
    # `exec:play` was a valid name for the function play in exec.py before it named a command.
    is_function = Path("exec.py").is_file() and spec.removeprefix(EXEC).isidentifier()
    if spec.startswith(EXEC) and not is_function:
        command = split_command(spec.removeprefix(EXEC))
        return Program(command, Path.cwd(), source=_main_file(command))
    return function_program(spec, Path.cwd(), module_file(split_spec(spec)[0]))


def _main_file(command: tuple[str, ...]) -> Path | None:
    """The first file among a command's arguments, or else its program, if that is given by path."""
    words = [*command[1:], *(word for word in command[:1] if "/" in word)]
    return next((Path(word).absolute() for word in words if os.path.isfile(word)), None)  # noqa: PTH113


def split_command(text: str) -> tuple[str, ...]:
    """Split a command into words as a shell would, and check that its program exists."""
    try:
        words = [os.path.expanduser(word) for word in shlex.split(text)]  # noqa: PTH111
    except ValueError as error:
        raise BotNotLoaded(f"{text!r} is not a command: {str(error).lower()}") from None
    if not words:
        raise BotNotLoaded("the command is empty; a bot's is written as in 'exec:node bot.js'")
    if not shutil.which(words[0]):
        if os.path.isfile(words[0]):  # noqa: PTH113
            fix = "name its interpreter first, or make it executable and give its path, with ./"
            raise BotNotLoaded(f"{words[0]!r} cannot be run; {fix}")
        raise BotNotLoaded(f"there is no program {words[0]!r}, here or on PATH")
    return tuple(words)


def with_absolute_paths(words: tuple[str, ...]) -> tuple[str, ...]:
    """Make the words that name files absolute, so that the command can run in another folder."""
    return tuple(
        str(Path(word).absolute()) if (index or "/" in word) and os.path.isfile(word) else word  # noqa: PTH113
        for index, word in enumerate(words)
    )


def parse_wrapper(text: str) -> tuple[str, ...]:
    """Read `--wrap`, and try it once: a wrapper that fails would make every bot forfeit."""
    wrapper = with_absolute_paths(split_command(text))
    try:
        trial = subprocess.run(
            Program(("true",), Path.cwd()).wrapped(wrapper).command,
            input=b"",
            capture_output=True,
            timeout=WRAPPER_CHECK_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BotNotLoaded(f"it cannot run `true`: {error}") from None
    if trial.returncode:
        said = trial.stderr.decode(errors="replace").strip() or f"exit status {trial.returncode}"
        raise BotNotLoaded(f"it cannot run `true`: {said}")
    return wrapper
