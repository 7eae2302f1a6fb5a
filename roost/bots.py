"""An author's bot: what it is given, how it is found, and how it is called safely.

Nothing here imports `domain`, `service` or `workers`: an author may have modules of those names.
"""

import importlib
import json
import reprlib
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

Move = Mapping[str, Any]
"""A command, such as `{"type": "steal", "target": 1}`: usually one of `snapshot["legal"]`."""


@dataclass(frozen=True)
class Position:
    """All that a bot gets. `snapshot` and `events` are the JSON that HTTP gives to its seat."""

    snapshot: dict[str, Any]
    events: Sequence[dict[str, Any]]
    random: Random


Bot = Callable[[Position], Move]


class BotNotLoaded(Exception):
    """The message names the cause and the mend."""


@dataclass(frozen=True)
class Fault:
    """A bot's exception or illegal move, and the snapshot that it was looking at."""

    problem: str
    snapshot: Mapping[str, Any]

    def __str__(self) -> str:
        shown = self.snapshot
        where = f"game {shown['id']}, turn {shown['turn']}, seq {shown['seq']}, seat {shown['you']}"
        lines = [
            *f"In {where}, the bot {self.problem}".splitlines(),
            f"view: {json.dumps(shown['view'])}",
            f"legal: {json.dumps(shown['legal'])}",
            f"played instead: {json.dumps(default_move(shown))}",
        ]
        # An exception may quote another player's text, which must not drive the terminal.
        return "\n  ".join(
            "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines
        )


class Answer(NamedTuple):
    """What to play: the bot's move, or after a fault the default move."""

    move: Move
    fault: Fault | None = None


def ask(bot: Bot, position: Position) -> Answer:
    """Call a bot. Optional fields, such as `cluck`, are passed on for the rules to judge."""
    before = json.dumps(position.snapshot)  # the bot may change what it is given
    try:
        chosen: object = bot(position)
    except (Exception, SystemExit) as error:
        return penalty(f"raised an exception:\n{_trace(error)}", json.loads(before))
    snapshot = json.loads(before)
    move = _as_legal(chosen, [*snapshot["legal"], {"type": "resign"}])
    if move is None:
        return penalty(f"returned {_brief(chosen)}, which is not a legal move", snapshot)
    return Answer(move)


def penalty(problem: str, snapshot: Mapping[str, Any]) -> Answer:
    """A fault costs one default move. `problem` continues the words "the bot"."""
    return Answer(default_move(snapshot), Fault(problem, snapshot))


def default_move(snapshot: Mapping[str, Any]) -> Move:
    """What the clock would play. `legal` lists discards with the card held longest first."""
    legal: list[Move] = snapshot["legal"]
    kinds = ("pass", "defend", "concede", "discard")
    return next(move for kind in kinds for move in legal if move["type"] == kind)


def load_bot(spec: str) -> Bot:
    """The function that `module:name` names, looking in the current directory first.

    From then on `import domain` finds the author's own, if they have one; so import whatever
    you need of Roost before calling this.
    """
    path, _, name = spec.rpartition(":")
    parts = path.removesuffix(".py").removeprefix("./").replace("/", ".").split(".")
    if not all(parts) or not name:
        raise BotNotLoaded(
            f"{spec!r} is not module:name; for the function play in ./my_bot.py, write my_bot:play"
        )
    module_name = ".".join(parts)
    _prefer(Path.cwd())
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            missing = f"there is no module {module_name!r} in {Path.cwd()} or installed"
            raise BotNotLoaded(f"{missing}; run this from the folder that holds it") from None
        raise BotNotLoaded(f"importing {module_name!r} failed:\n{_trace(error)}") from None
    bot: Bot | None = getattr(module, name, None)
    if not callable(bot):
        source = getattr(module, "__file__", None) or module_name
        raise BotNotLoaded(f"{source} has no function {name!r}; name one that takes a position")
    return bot


def _prefer(folder: Path) -> None:
    """Give the author's modules the names that Roost's own internal packages have taken."""
    if sys.path[:1] != [str(folder)]:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    for package in ("domain", "service", "workers"):
        theirs = PathFinder.find_spec(package, [str(folder)])
        loaded = getattr(sys.modules.get(package), "__file__", None)
        if theirs and theirs.origin and loaded and not Path(loaded).samefile(theirs.origin):
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]


def _as_legal(chosen: object, legal: Sequence[Move]) -> Move | None:
    if not isinstance(chosen, Mapping):
        return None
    # The guards are for whoever sends the move to add.
    fields = {name: value for name, value in chosen.items() if name not in ("step", "expected_seq")}
    try:
        move = next(move for move in legal if move.items() <= fields.items())
        text = json.dumps({**fields, **move}, ensure_ascii=False, allow_nan=False)
        whole: Move = json.loads(text.encode())
    except (StopIteration, TypeError, ValueError):
        return None
    return whole


def _brief(value: object) -> str:
    short = reprlib.Repr()
    short.maxdict, short.maxstring, short.maxother = 8, 80, 80
    return short.repr(value)


def _trace(error: BaseException) -> str:
    """The traceback of the author's own code."""
    report = traceback.TracebackException.from_exception(error)
    ours = (__file__, importlib.__file__, "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "".join(report.format()).rstrip()
