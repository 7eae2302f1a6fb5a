"""The small neural network that turns a state's inputs into winning chances.

Every seat passes through the same two layers. In each, a seat's units add up weights for its own
inputs and other weights for all seats' inputs, so one network serves every size of table.

A row of weights is packed into one long integer, 32 bits to a weight. Then one addition adds two
rows, which is several times quicker than a loop (`./run bench shortcuts` measures that).
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import getitem, mul
from struct import Struct
from typing import TypedDict

from domain.games.interface import Inputs

SCALE = 512
"""A stored weight is a whole number: the real weight times this."""

Rows = list[list[int]]


class Weights(TypedDict):
    """A network's file. The first three have, for each input, a row for each of its values."""

    table: list[Rows]
    own: list[Rows]
    every: list[Rows]
    second_own: Rows
    second_every: Rows
    second_bias: list[int]
    output: list[int]


class _Layer:
    """Packs rows of one length, and unpacks their sums."""

    def __init__(self, units: int) -> None:
        self._fields = Struct(f"<{units}I")
        self._signs = self.pack([1 << 31] * units)

    @staticmethod
    def pack(row: Sequence[int]) -> int:
        return sum(weight << 32 * unit for unit, weight in enumerate(row))

    def rectify(self, total: int) -> int:
        """Set the negative units to zero."""
        total += self._signs  # now a field's top bit is set unless it is negative
        kept = total & self._signs
        return total & (kept - (kept >> 31))

    def unpack(self, rectified: int) -> tuple[int, ...]:
        return self._fields.unpack(rectified.to_bytes(self._fields.size, "little"))


class Network:
    def __init__(self, weights: Weights) -> None:
        pack = _Layer.pack
        self._first, self._second = (
            _Layer(len(weights["second_own"])),
            _Layer(len(weights["output"])),
        )
        self._table, self._own, self._every = (
            [[*map(pack, rows)] for rows in part]
            for part in (weights["table"], weights["own"], weights["every"])
        )
        self._second_own = [*map(pack, weights["second_own"])]
        self._second_every = [*map(pack, weights["second_every"])]
        self._second_bias = pack(weights["second_bias"]) * SCALE
        self._output = weights["output"]

    def log_odds(self, inputs: Inputs) -> list[float]:
        """Score each seat. A lead of 1 over a rival makes a seat e times as likely to win."""
        (table, seats), first, second = inputs, self._first, self._second
        shared: int = sum(map(getitem, self._table, table))
        for seat in seats:
            shared = sum(map(getitem, self._every, seat), shared)
        hidden = [first.rectify(sum(map(getitem, self._own, seat), shared)) for seat in seats]
        shared = sum(map(mul, first.unpack(sum(hidden)), self._second_every), self._second_bias)
        totals = [sum(map(mul, first.unpack(units), self._second_own), shared) for units in hidden]
        return [
            sum(map(mul, second.unpack(second.rectify(total)), self._output)) / SCALE**3
            for total in totals
        ]


@cache
def network(name: str) -> Network:
    """Return the network that Roost comes with under this file name."""
    return Network(json.loads((files(__package__) / "weights" / name).read_bytes()))
