"""Cluk Cluk for learning agents, with the `ordered` scramble."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from operator import itemgetter
from typing import Any

from pettingzoo import AECEnv  # type: ignore[import-untyped]

from domain.games.cluk_cluk.state import FEED_A_SEAT, ROUNDS, Feed
from domain.games.interface import Move
from roost.env.checks import CheckedEnv
from roost.env.encoding import Encoding, counter
from roost.env.single_agent import Opponents, SingleAgentEnv
from roost.env.table import TableEnv

__all__ = ["action_of", "env", "gym_env", "mask_of", "move_of", "observation_of", "raw_env"]

_FEED: tuple[Feed, ...] = ("slim", "regular", "double", "hormones")
_ACTIONS = ("hoard", "take", "shove", "hide")
_DAYS = ("farmer", "weasel", "great_day", "ordinary_day", "storm")
_FLAGS = ("played", "passed", "hiding", "hoarding", "stashed")
_MOST_EGGS_A_ROUND = 4

_DAY_FLAGS = {event: [event == day for day in _DAYS] for event in (None, *_DAYS)}
_count_feed = counter(_FEED)
_flags_of = itemgetter(*_FLAGS)


def env(num_players: int = 4, render_mode: str | None = None) -> AECEnv:
    return CheckedEnv(raw_env(num_players, render_mode))


def raw_env(num_players: int = 4, render_mode: str | None = None) -> TableEnv:
    return TableEnv(_ENCODING, num_players, {}, render_mode)


def gym_env(
    num_players: int = 4,
    opponents: Opponents = "heuristic",
    seat: int | None = None,
    render_mode: str | None = None,
) -> SingleAgentEnv:
    """A Gymnasium environment for one seat, which is drawn for each game unless it is given."""
    return SingleAgentEnv(_ENCODING, num_players, opponents, seat, {}, render_mode)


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


def _features(view: Mapping[str, Any], seats: Sequence[int], turn: int) -> list[int]:
    hand, eggs, plates = view["hand"], view["eggs"], view["plates"]
    hand_sizes, stash_sizes = view["hand_sizes"], view["stash_sizes"]
    played, passed, hiding, hoarding, stashed = _flags_of(view)
    opener = (turn - 1) % len(seats)
    values = [turn, *_DAY_FLAGS[view["event"]]]
    values += hand.count("hoard"), hand.count("take"), hand.count("shove"), hand.count("hide")
    values += _count_feed(*view["stash"])
    for n in seats:
        values.append(eggs[n])
        values += _count_feed(*plates[n])
        values += hand_sizes[n], stash_sizes[n]
        values += played[n], passed[n], hiding[n], hoarding[n], stashed[n], n == opener
    return values


def _maxima(seats: int) -> list[int]:
    own = [ROUNDS, *[1] * len(_DAYS), *[ROUNDS] * (len(_ACTIONS) + len(_FEED))]
    plate = [FEED_A_SEAT[card] * seats for card in _FEED]
    each = [ROUNDS * _MOST_EGGS_A_ROUND, *plate, ROUNDS, ROUNDS, *[1] * len(_FLAGS), 1]
    return own + each * seats


_ENCODING = Encoding("cluk_cluk_v0", "cluk-cluk", _moves, _features, _maxima)
observation_of, mask_of = _ENCODING.observation_of, _ENCODING.mask_of
move_of, action_of = _ENCODING.move_of, _ENCODING.action_of
