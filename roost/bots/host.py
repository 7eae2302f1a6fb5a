"""Runs a Python bot in a process of its own: `python -m roost.bots.host module:name`.

It talks to `FunctionBot` in JSON lines. It first says `{"on_game_end"}`, which is true if the bot
has one, or `{"problem"}`. It then answers each position with `{"move"}` or `{"problem"}`, and
before that may ask for the position's events. The move for a final position is empty.
"""

import json
import os
import random
import sys
from collections import defaultdict
from functools import partial
from typing import Any

import orjson

from roost.bots.calling import ask, end_hook, tell
from roost.bots.loading import BotNotLoaded, load_bot
from roost.bots.position import Bot, LazyPosition, Move

_MAX_PROBLEM_LENGTH = 4000


def random_state(state: list[Any]) -> tuple[Any, ...]:
    """Turn the JSON of `Random.getstate()` back into what `setstate` takes."""
    return state[0], tuple(state[1]), state[2]


class _Host:
    def __init__(self) -> None:
        # The lines go over private copies of the pipes, so that the bot may print.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._events: dict[str, list[Any]] = defaultdict(list)
        self._randoms: dict[str, random.Random] = defaultdict(random.Random)

    def run(self, spec: str) -> None:
        try:
            bot = load_bot(spec)
        except BotNotLoaded as error:
            self._send({"problem": str(error)[-_MAX_PROBLEM_LENGTH:]})
            return
        self._send({"on_game_end": end_hook(bot) is not None})
        while line := self._input.readline():
            self._send(self._answer(bot, orjson.loads(line)))

    def _answer(self, bot: Bot, turn: dict[str, Any]) -> dict[str, Any]:
        snapshot, game = turn["snapshot"], turn["snapshot"]["id"]
        for finished in turn["finished"]:
            self._events.pop(finished, None)
            self._randoms.pop(finished, None)
        if "random" in turn:
            self._randoms[game].setstate(random_state(turn["random"]))
        if "module_random" in turn:
            random.setstate(random_state(turn["module_random"]))
        before = turn["shares_random"] and random.getstate()
        events = partial(self._fetch_events, game)
        position = LazyPosition.of(snapshot, events, self._randoms[game])
        move: Move = {}
        if snapshot.get("result"):
            problem = tell(bot, position)
        else:
            move, fault = ask(bot, position)
            problem = fault.problem if fault else None
        sys.stderr.flush()
        answer: dict[str, Any] = {"problem": _shortened(problem)} if problem else {"move": move}
        if before and before != random.getstate():
            answer["module_random"] = random.getstate()
        return answer

    def _fetch_events(self, game: str) -> list[Any]:
        self._send({"send_events": True})
        kept, new = orjson.loads(self._input.readline())
        self._events[game][kept:] = new
        return self._events[game][:]

    def _send(self, message: object) -> None:
        self._output.write(json.dumps(message).encode() + b"\n")
        self._output.flush()


def _shortened(text: str) -> str:
    half = _MAX_PROBLEM_LENGTH // 2
    return text if len(text) <= _MAX_PROBLEM_LENGTH else f"{text[:half]} … {text[-half:]}"


if __name__ == "__main__":
    _Host().run(sys.argv[1])
