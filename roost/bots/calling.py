"""Calls a bot safely: for a move, with the default move if it fails, and at the end of a game."""

import inspect
import json
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from roost.bots.position import Bot, Move, Position
from roost.bots.text import author_traceback, escape_controls

RESIGN: Move = {"type": "resign"}


class BotFailure(Exception):
    """A bot in another process gave no move. The message follows the words "the bot"."""

    def __init__(self, problem: str, *, timed_out: bool = False, forfeits: bool = False) -> None:
        super().__init__(problem)
        self.timed_out, self.forfeits = timed_out, forfeits


@dataclass(frozen=True)
class Fault:
    """A move that a bot failed to make, and the snapshot that it was looking at."""

    problem: str
    snapshot: Mapping[str, Any]
    timed_out: bool = False
    forfeits: bool = False

    def __str__(self) -> str:
        snapshot = self.snapshot
        where = "game {id}, turn {turn}, seq {seq}, seat {you}".format_map(snapshot)
        lines = [
            *f"In {where}, the bot {self.problem}".splitlines(),
            f"view: {json.dumps(snapshot['view'])}",
            f"legal: {json.dumps(snapshot['legal'])}",
            "it forfeits this game"
            if self.forfeits
            else f"played instead: {json.dumps(default_move(snapshot))}",
        ]
        # An exception may quote another player's text.
        return "\n  ".join(map(escape_controls, lines))


class Answer(NamedTuple):
    """What to play: the bot's move, or after a fault the default move."""

    move: Move
    fault: Fault | None = None


def ask(bot: Bot, position: Position) -> Answer:
    """Call a bot and check its move. Extra fields are passed on for the rules to check."""
    before = orjson.dumps(position.snapshot)  # the bot may change what it is given
    try:
        chosen: object = bot(position)
    except BotFailure as failure:
        fault = Fault(str(failure), orjson.loads(before), failure.timed_out, failure.forfeits)
        return Answer(RESIGN if fault.forfeits else default_move(fault.snapshot), fault)
    except (Exception, SystemExit) as error:
        return penalty(f"raised an exception:\n{author_traceback(error)}", orjson.loads(before))
    snapshot = orjson.loads(before)
    move = as_legal(chosen, snapshot)
    if move is None:
        return penalty(f"returned {_short_repr(chosen)}, which is not a legal move", snapshot)
    return Answer(move)


def end_hook(bot: Bot) -> Callable[[Position], object] | None:
    """Return the bot's `on_game_end`, if it asks to be told how its games end."""
    # The static lookup does not run the bot's own `__getattr__`, which may answer to any name.
    hook = inspect.getattr_static(bot, "on_game_end", None) and getattr(bot, "on_game_end", None)
    return hook if callable(hook) else None


def tell(bot: Bot, final: Position) -> str | None:
    """Give a game's final position to a bot that asks for it. Return the problem, if that fails.

    The problem follows the words "the bot".
    """
    try:
        if hook := end_hook(bot):
            hook(final)
    except BotFailure as failure:
        return str(failure)
    except (Exception, SystemExit) as error:
        return f"raised an exception:\n{author_traceback(error)}"
    return None


def describe_end_problem(game: str, problem: str) -> str:
    """Put a problem that `tell` has returned into a report."""
    text = f"In on_game_end after game {game}, which changes no result, the bot {problem}"
    return "\n  ".join(map(escape_controls, text.splitlines()))


def penalty(problem: str, snapshot: Mapping[str, Any]) -> Answer:
    """Answer with the default move and a fault. `problem` follows the words "the bot"."""
    return Answer(default_move(snapshot), Fault(problem, snapshot))


def default_move(snapshot: Mapping[str, Any]) -> Move:
    """The move that the clock would play for the awaited seat whose snapshot this is.

    Servers of release 1.0 do not say which that is. For them it is the first legal move.
    """
    move: Move = snapshot.get("default_move") or snapshot["legal"][0]
    return move


def as_legal(chosen: object, snapshot: Mapping[str, Any]) -> Move | None:
    """Return the bot's choice as plain JSON, or None if it matches no legal move."""
    if not isinstance(chosen, Mapping):
        return None
    # The code that sends the move adds these two fields itself.
    fields = {name: value for name, value in chosen.items() if name not in ("step", "expected_seq")}
    try:
        move = next(move for move in (*snapshot["legal"], RESIGN) if move.items() <= fields.items())
        text = json.dumps({**fields, **move}, ensure_ascii=False, allow_nan=False)
        whole: Move = json.loads(text.encode())
    except (StopIteration, TypeError, ValueError):
        return None
    return whole


def _short_repr(value: object) -> str:
    short = reprlib.Repr()
    short.maxdict, short.maxstring, short.maxother = 8, 80, 80
    return short.repr(value)
