"""Encodes a game as numbers. Seats count from the observer, so one policy fits any seat."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import index
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from domain.games.interface import Move

_BYTE, _FLAG, _FLOAT = np.dtype(np.uint8), np.dtype(np.int8), np.dtype(np.float32)


@dataclass(frozen=True)
class Encoding:
    """One version of a game's observations and actions."""

    name: str
    game: str
    moves: Callable[[int], Sequence[Move]]
    """(seats) → the move that each action stands for, as seat 0 would make it."""
    features: Callable[[Mapping[str, Any], Sequence[int], int], list[int]]
    """(a seat's view, the seats going up from it, the turn) → its observation."""
    maxima: Callable[[int], list[int]]
    """(seats) → the highest value of each number in an observation, which is at most 255."""

    def observation_of(self, snapshot: Mapping[str, Any]) -> NDArray[np.float32]:
        """The observation of the seat whose snapshot this is."""
        return self._seat_of(snapshot).observation(snapshot["view"], snapshot["turn"])

    def mask_of(self, snapshot: Mapping[str, Any]) -> NDArray[np.int8]:
        """For each action, 1 if it is legal in a snapshot and 0 if not."""
        seat = self._seat_of(snapshot)
        # A snapshot may have been through JSON, which need not keep the order of a move's fields.
        return seat.mask(seat.moves[seat.moves.index(move)] for move in snapshot["legal"])

    def move_of(self, snapshot: Mapping[str, Any], action: Any) -> Move:
        """The move that an action stands for. The action may be one of NumPy's integers."""
        return dict(self._seat_of(snapshot).move(action))

    def action_of(self, snapshot: Mapping[str, Any], move: Move) -> int:
        """The action that stands for a move. The move's optional fields make no difference."""
        for action, known in enumerate(self._seat_of(snapshot).moves):
            if known.items() <= move.items():
                return action
        raise ValueError(f"no action of {self.name} stands for {move!r} in this seat")

    def observation_space(self, seats: int) -> spaces.Space[Any]:
        return spaces.Box(0, np.array(self.maxima(seats), np.float32), dtype=np.float32)

    def _seat_of(self, snapshot: Mapping[str, Any]) -> "SeatEncoding":
        if not isinstance(snapshot, Mapping):
            kind = type(snapshot).__name__
            raise TypeError(f"expected a snapshot, such as position.snapshot, not a {kind}")
        if snapshot["game"] != self.game:
            raise ValueError(f"{self.name} encodes {self.game}, not {snapshot['game']}")
        if snapshot["you"] is None or snapshot["view"] is None:
            raise ValueError(f"{self.name} needs a seat's snapshot of a game that has started")
        return seat_encoding(self, snapshot["you"], len(snapshot["seats"]))


class SeatEncoding:
    """An encoding as one seat of one size of table uses it."""

    def __init__(self, encoding: Encoding, seat: int, seats: int) -> None:
        self.moves = [_for_seat(move, seat, seats) for move in encoding.moves(seats)]
        self._actions = {tuple(move.values()): n for n, move in enumerate(self.moves)}
        self._order = [(seat + offset) % seats for offset in range(seats)]
        self._features = encoding.features

    def observation(self, view: Mapping[str, Any], turn: int) -> NDArray[np.float32]:
        # NumPy converts bytes sooner than a list.
        return np.frombuffer(bytes(self._features(view, self._order, turn)), _BYTE).astype(_FLOAT)

    def mask(self, legal: Iterable[Move]) -> NDArray[np.int8]:
        """Mark the actions for some moves, whose fields must be in the order that the rules use."""
        mask, actions = np.zeros(len(self.moves), _FLAG), self._actions
        for move in legal:
            mask[actions[tuple(move.values())]] = 1
        return mask

    def move(self, action: int) -> Move:
        if not 0 <= index(action) < len(self.moves):
            raise ValueError(f"the actions are 0 to {len(self.moves) - 1}, not {action}")
        return self.moves[action]


seat_encoding = cache(SeatEncoding)


def counter(kinds: Sequence[str]) -> Callable[..., tuple[int, ...]]:
    """Make a function that counts its arguments by kind. It is quick for small piles of cards."""
    return lru_cache(maxsize=4096)(lambda *cards: tuple(map(cards.count, kinds)))


def reward(share_of_win: float, seats: int) -> float:
    """A seat's reward. A table's rewards add up to zero, and a sole winner gets 1."""
    return (share_of_win * seats - 1) / (seats - 1)


def _for_seat(move: Move, seat: int, seats: int) -> Move:
    """Convert a move of seat 0 to the same move by `seat`, by shifting the seats it names."""
    return {
        field: (value + seat) % seats if field in ("source", "target") else value
        for field, value in move.items()
    }
