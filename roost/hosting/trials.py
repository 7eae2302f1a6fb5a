"""The trial game that a submission must play without a fault, before it is entered."""

import secrets
import time
from typing import Literal, TypedDict

from roost.arena.game import HOUSE, play_game
from roost.arena.schedule import Match
from roost.bots import BotNotLoaded, Move, Position
from roost.bots.calling import RESIGN, BotFailure, describe_end_problem
from roost.bots.isolated import IsolatedBot, RunOptions, isolated_bot
from roost.client.shapes import Ladder, Submission
from roost.hosting.hosted_bot import ErrorLog, thinking_seconds
from roost.hosting.workshop import Workshop

_OPPONENT = "heuristic"
_LONGEST_SECONDS = 120
"""A slow bot that has made no fault for so long has passed. Others are waiting."""


class Trial(TypedDict):
    status: Literal["passed", "failed"]
    outcome: str


class _OnTrial:
    """Ends its game at the bot's first failure, which is then `problem`."""

    def __init__(self, bot: IsolatedBot) -> None:
        self._bot, self._until = bot, time.monotonic() + _LONGEST_SECONDS
        self.on_game_end = bot.on_game_end
        self.moves, self.problem = 0, ""

    def __call__(self, position: Position) -> Move:
        if time.monotonic() >= self._until:
            return RESIGN
        try:
            move = self._bot(position)
        except BotFailure as failure:
            self.problem, failure.forfeits = str(failure), True
            raise
        self.moves += 1
        return move


def play_trial(
    workshop: Workshop, ladder: Ladder, submission: Submission, errors: ErrorLog
) -> Trial:
    """Play one game offline against the house. The bot need not win it."""
    try:
        program = workshop.program(submission)
    except BotNotLoaded as error:
        return _failed(f"It cannot be run: {error}")
    options = RunOptions(thinking_seconds(ladder["move_seconds"]), errors.add)
    options.hides_names = ladder["hide_names"]
    names = ("yours", *[_OPPONENT] * (ladder["players"] - 1))
    match = Match(ladder["game"], names, games=1, seed=secrets.randbits(53))
    tried = _OnTrial(bot := isolated_bot(program, options))
    try:
        own = play_game(match, [tried, *(HOUSE[name] for name in names[1:])], 0)[0].of(0)
    finally:
        bot.stop()
    if own.end_problem:
        errors.add_lines(describe_end_problem(match.game_id(0), own.end_problem))
    if own.first_fault:
        errors.add_lines(own.first_fault)
        lines = (tried.problem or "returned a move that is not valid").splitlines()
        problem = " ".join(dict.fromkeys([lines[0], lines[-1].strip()]))
        return _failed(f"At its move {tried.moves + 1}, it {problem}")
    result = "won" if own.win == 1 else "shared the win" if own.win else "lost"
    played = f"It made {tried.moves} moves with no fault, and {result} against {_OPPONENT}."
    return {"status": "passed", "outcome": played}


def _failed(why: str) -> Trial:
    text = why.encode(errors="replace").decode()  # it may quote the bot, which may print anything
    return {"status": "failed", "outcome": f"{text[:500].removesuffix('.')}."}
