"""The little linear algebra that the Bradley-Terry fit needs. The domain cannot use numpy."""

from collections.abc import Sequence
from math import sqrt
from operator import mul

Matrix = list[list[float]]


def dot(one: Sequence[float], other: Sequence[float]) -> float:
    """Return the dot product. If one vector is longer, its extra items are ignored."""
    total: float = sum(map(mul, one, other))
    return total


class Cholesky:
    """Solves linear equations whose matrix is symmetric and positive definite."""

    def __init__(self, matrix: Matrix) -> None:
        self._lower: Matrix = []
        for index, row in enumerate(matrix):
            factors = _substitute(self._lower, row)
            self._lower.append([*factors, sqrt(row[index] - dot(factors, factors))])
        # The transpose, with rows and columns reversed, is a lower triangle too.
        self._upper = [
            [row[column] for row in reversed(self._lower[column:])]
            for column in reversed(range(len(matrix)))
        ]

    def solve(self, vector: Sequence[float]) -> list[float]:
        """Return x such that matrix · x = vector."""
        return _substitute(self._upper, _substitute(self._lower, vector)[::-1])[::-1]


def _substitute(lower: Matrix, vector: Sequence[float]) -> list[float]:
    solution: list[float] = []
    for row, value in zip(lower, vector, strict=False):
        solution.append((value - dot(row, solution)) / row[-1])
    return solution
