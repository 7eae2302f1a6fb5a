"""Cluk Cluk for learning agents, with the `ordered` scramble."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any

from pettingzoo import AECEnv  # type: ignore[import-untyped]

from domain.games.cluk_cluk.state import FEED_A_SEAT, ROUNDS, Feed
from domain.games.interface import Move
from roost.env.encoding import Encoding, Feature
from roost.env.table import TableEnv, wrapped

__all__ = ["env", "raw_env"]

_FEED: tuple[Feed, ...] = ("slim", "regular", "double", "hormones")
_ACTIONS = ("hoard", "take", "shove", "hide")
_DAYS = ("farmer", "weasel", "great_day", "ordinary_day", "storm")
_FLAGS = ("played", "passed", "hiding", "hoarding", "stashed")
_MOST_EGGS_A_ROUND = 4


def env(num_players: int = 4, render_mode: str | None = None) -> AECEnv:
    return wrapped(raw_env(num_players, render_mode))


def raw_env(num_players: int = 4, render_mode: str | None = None) -> TableEnv:
    encoding = Encoding("cluk_cluk_v0", "cluk-cluk", _moves, _features)
    return TableEnv(encoding, num_players, {}, render_mode)


def _moves(seats: int) -> list[Move]:
    return [
        *({"type": kind} for kind in ("pass", "hoard", "hide")),
        *({"type": "eat", "card": card} for card in _FEED),
        *({"type": "take", "source": s, "card": card} for s in range(1, seats) for card in _FEED),
        *(
            {"type": "shove", "source": source, "target": target, "card": card}
            for source, target in permutations(range(seats), 2)
            if target != 0
            for card in _FEED
        ),
    ]


def _features(view: Mapping[str, Any], seats: Sequence[int], turn: int) -> Iterator[Feature]:
    yield turn, ROUNDS
    yield from ((view["event"] == day, 1) for day in _DAYS)
    yield from ((view["hand"].count(card), ROUNDS) for card in _ACTIONS)
    yield from ((view["stash"].count(card), ROUNDS) for card in _FEED)
    for seat in seats:
        yield view["eggs"][seat], ROUNDS * _MOST_EGGS_A_ROUND
        plate = view["plates"][seat]
        yield from ((plate.count(card), FEED_A_SEAT[card] * len(seats)) for card in _FEED)
        yield view["hand_sizes"][seat], ROUNDS
        yield view["stash_sizes"][seat], ROUNDS
        yield from ((view[flag][seat], 1) for flag in _FLAGS)
        yield seat == (turn - 1) % len(seats), 1
