"""Piou Piou for learning agents. `player_0` starts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pettingzoo import AECEnv  # type: ignore[import-untyped]

from domain.games.interface import Move
from domain.games.piou_piou.state import CHICKS_TO_WIN, DECK, EGG_TOKENS, HAND_SIZE
from roost.env.encoding import Encoding, Feature
from roost.env.table import TableEnv, wrapped

__all__ = ["env", "raw_env"]

_CARDS = ("fox", "rooster", "hen", "nest")


def env(num_players: int = 2, max_turns: int = 1000, render_mode: str | None = None) -> AECEnv:
    return wrapped(raw_env(num_players, max_turns, render_mode))


def raw_env(
    num_players: int = 2, max_turns: int = 1000, render_mode: str | None = None
) -> TableEnv:
    encoding = Encoding("piou_piou_v0", "piou-piou", _moves, _features)
    return TableEnv(encoding, num_players, {"max_turns": max_turns}, render_mode)


def _moves(seats: int) -> list[Move]:
    return [
        *({"type": kind} for kind in ("lay", "hatch", "defend", "concede")),
        *({"type": "discard", "card": card} for card in _CARDS),
        *({"type": "steal", "target": target} for target in range(1, seats)),
    ]


def _features(view: Mapping[str, Any], seats: Sequence[int], turn: int) -> Iterator[Feature]:
    yield from ((view["hand"].count(card), HAND_SIZE) for card in _CARDS)
    yield from ((view["discard_pile"].count(card), DECK.count(card)) for card in _CARDS)
    yield view["draw_pile"], len(DECK)
    yield view["supply"], EGG_TOKENS
    fox = view["fox"] or {}
    for seat in seats:
        yield view["eggs"][seat], EGG_TOKENS
        yield view["chicks"][seat], CHICKS_TO_WIN
        yield fox.get("thief") == seat, 1
        yield fox.get("target") == seat, 1
