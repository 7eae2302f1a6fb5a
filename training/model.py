"""The network of domain/analysis/network.py in NumPy, with its gradients."""

from itertools import accumulate, chain, pairwise

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from scipy.special import softmax

from domain.analysis.network import SCALE, Weights
from domain.games.interface import Evaluator, Inputs

FIRST_UNITS, SECOND_UNITS = 64, 16

Batch = tuple[np.ndarray, np.ndarray]
"""States of one table size: the table's inputs (state, input), the seats' (state, seat, input)."""


def batch_of(states: list[Inputs]) -> Batch:
    tables = b"".join([bytes(table) for table, _ in states])
    seats = b"".join(map(bytes, chain.from_iterable([seats for _, seats in states])))
    return (
        np.frombuffer(tables, np.uint8).reshape(len(states), -1),
        np.frombuffer(seats, np.uint8).reshape(len(states), len(states[0][1]), -1),
    )


class _Embedding:
    """Gives a row of weights to each value of each input.

    A value's row is its own, plus a multiple of one that the input's values share. So what is
    learnt about three eggs carries over to four.
    """

    def __init__(self, inputs: dict[str, int]) -> None:
        self._starts = [0, *accumulate(inputs.values())]
        ramps = block_diag(*[np.linspace(-1, 1, size)[:, None] for size in inputs.values()])
        self.basis = csr_array(np.hstack([np.eye(len(ramps)), 2 * ramps]), dtype=np.float32)

    def one_hot(self, values: np.ndarray) -> csr_array:
        width = values.shape[-1]
        columns = (values + np.array(self._starts[:-1], np.int32)).ravel()
        starts = np.arange(0, len(columns) + 1, width, dtype=np.int32)
        shape = len(starts) - 1, self._starts[-1]
        return csr_array((np.ones(len(columns), np.float32), columns, starts), shape)

    def by_input(self, rows: list[list[int]]) -> list[list[list[int]]]:
        return [rows[start:end] for start, end in pairwise(self._starts)]


class Model:
    def __init__(self, evaluator: Evaluator, rng: np.random.Generator) -> None:
        self._table = _Embedding(dict(evaluator.table_inputs))
        self._seat = _Embedding(dict(evaluator.seat_inputs))
        table_rows, seat_rows = self._table.basis.shape[1], self._seat.basis.shape[1]
        shapes_and_spreads = {
            "table": ((table_rows, FIRST_UNITS), 0.02),
            "own": ((seat_rows, FIRST_UNITS), 0.03),
            "every": ((seat_rows, FIRST_UNITS), 0.01),
            "second_own": ((FIRST_UNITS, SECOND_UNITS), 0.15),
            "second_every": ((FIRST_UNITS, SECOND_UNITS), 0.02),
            "second_bias": ((SECOND_UNITS,), 0.0),
            "output": ((SECOND_UNITS,), 0.3),
        }
        self.weights = {
            name: rng.normal(0, spread, shape).astype(np.float32)
            for name, (shape, spread) in shapes_and_spreads.items()
        }
        self._means = dict.fromkeys(self.weights, 0.0)
        self._squares = dict.fromkeys(self.weights, 0.0)
        self._steps = 0

    def chances(self, batch: Batch) -> np.ndarray:
        return self._forward(batch)[-1]

    def learn(self, batch: Batch, targets: np.ndarray, rate: float) -> None:
        """Take one step of Adam down the cross-entropy between the chances and the targets."""
        weights = self.weights
        table, own, first, second, chances = self._forward(batch)
        d_output = (chances - targets) / len(targets)
        d_second = d_output[..., None] * weights["output"] * (second > 0)
        d_every = d_second.sum(1)
        d_first = (
            d_second @ weights["second_own"].T + (d_every @ weights["second_every"].T)[:, None]
        )
        d_first *= first > 0
        d_shared = d_first.sum(1)
        d_spread = np.repeat(d_shared, first.shape[1], axis=0)
        gradients = {
            "table": self._table.basis.T @ (table.T @ d_shared),
            "own": self._seat.basis.T @ (own.T @ d_first.reshape(-1, FIRST_UNITS)),
            "every": self._seat.basis.T @ (own.T @ d_spread),
            "second_own": first.reshape(-1, FIRST_UNITS).T @ d_second.reshape(-1, SECOND_UNITS),
            "second_every": first.sum(1).T @ d_every,
            "second_bias": d_every.sum(0),
            "output": d_output.ravel() @ second.reshape(-1, SECOND_UNITS),
        }
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, gradient in gradients.items():
            self._means[name] = mean = 0.9 * self._means[name] + 0.1 * gradient
            self._squares[name] = square = 0.999 * self._squares[name] + 0.001 * gradient**2
            weights[name] -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.01 * weights[name])

    def stored(self) -> Weights:
        """Return the weights as their file has them."""
        real = {**self.weights, **self._embedded()}
        whole = {name: np.rint(part * SCALE).astype(int).tolist() for name, part in real.items()}
        for name, inputs in (("table", self._table), ("own", self._seat), ("every", self._seat)):
            whole[name] = inputs.by_input(whole[name])
        return Weights(**whole)

    def load(self, stored: Weights) -> None:
        """Go on from weights that `stored` gave."""
        for name, weights in self.weights.items():
            rows = np.concatenate(stored[name]) if name in self._embedded() else stored[name]
            weights[:] = 0
            weights[: len(rows)] = np.array(rows) / SCALE

    def _embedded(self) -> dict[str, np.ndarray]:
        bases = {"table": self._table.basis, "own": self._seat.basis, "every": self._seat.basis}
        return {name: basis @ self.weights[name] for name, basis in bases.items()}

    def _forward(self, batch: Batch) -> tuple:
        weights, embedded = self.weights, self._embedded()
        table, own = self._table.one_hot(batch[0]), self._seat.one_hot(batch[1])
        shape = *batch[1].shape[:2], FIRST_UNITS
        shared = table @ embedded["table"] + (own @ embedded["every"]).reshape(shape).sum(1)
        first = np.maximum((own @ embedded["own"]).reshape(shape) + shared[:, None], 0)
        shared = first.sum(1) @ weights["second_every"] + weights["second_bias"]
        second = np.maximum(first @ weights["second_own"] + shared[:, None], 0)
        return table, own, first, second, softmax(second @ weights["output"], axis=1)
