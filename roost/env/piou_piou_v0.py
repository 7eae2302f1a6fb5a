"""Piou Piou for learning agents. `player_0` starts."""

from collections.abc import Mapping, Sequence
from typing import Any

from pettingzoo import AECEnv  # type: ignore[import-untyped]

from domain.games.interface import Move
from domain.games.piou_piou.state import CHICKS_TO_WIN, DECK, EGG_TOKENS, HAND_SIZE
from roost.env.checks import CheckedEnv
from roost.env.encoding import Encoding, counter
from roost.env.single_agent import Opponents, SingleAgentEnv
from roost.env.table import TableEnv

__all__ = ["action_of", "env", "gym_env", "mask_of", "move_of", "observation_of", "raw_env"]

_CARDS = ("fox", "rooster", "hen", "nest")
_count_hand = counter(_CARDS)


def env(num_players: int = 2, max_turns: int = 1000, render_mode: str | None = None) -> AECEnv:
    return CheckedEnv(raw_env(num_players, max_turns, render_mode))


def raw_env(
    num_players: int = 2, max_turns: int = 1000, render_mode: str | None = None
) -> TableEnv:
    return TableEnv(_ENCODING, num_players, {"max_turns": max_turns}, render_mode)


def gym_env(
    num_players: int = 2,
    opponents: Opponents = "heuristic",
    seat: int | None = None,
    max_turns: int = 1000,
    render_mode: str | None = None,
) -> SingleAgentEnv:
    """A Gymnasium environment for one seat, which is drawn for each game unless it is given."""
    options = {"max_turns": max_turns}
    return SingleAgentEnv(_ENCODING, num_players, opponents, seat, options, render_mode)


def _moves(seats: int) -> list[Move]:
    return [
        *({"type": kind} for kind in ("lay", "hatch", "defend", "concede")),
        *({"type": "discard", "card": card} for card in _CARDS),
        *({"type": "steal", "target": target} for target in range(1, seats)),
    ]


def _features(view: Mapping[str, Any], seats: Sequence[int], turn: int) -> list[int]:
    values = [*_count_hand(*view["hand"]), *map(view["discard_pile"].count, _CARDS)]
    values += view["draw_pile"], view["supply"]
    eggs, chicks, fox = view["eggs"], view["chicks"], view["fox"]
    thief, target = (fox["thief"], fox["target"]) if fox else (None, None)
    for seat in seats:
        values += eggs[seat], chicks[seat], thief == seat, target == seat
    return values


def _maxima(seats: int) -> list[int]:
    table = [*[HAND_SIZE] * len(_CARDS), *map(DECK.count, _CARDS), len(DECK), EGG_TOKENS]
    return table + [EGG_TOKENS, CHICKS_TO_WIN, 1, 1] * seats


_ENCODING = Encoding("piou_piou_v0", "piou-piou", _moves, _features, _maxima)
observation_of, mask_of = _ENCODING.observation_of, _ENCODING.mask_of
move_of, action_of = _ENCODING.move_of, _ENCODING.action_of
