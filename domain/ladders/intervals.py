"""How far a win rate can be believed."""

from math import sqrt

Z95 = 1.959963984540054
"""A normal variable lies within this many standard deviations of its mean 95% of the time."""


def wilson(wins: float, games: int) -> tuple[float, float]:
    """The Wilson 95% interval of a win rate. A shared win counts as a fraction."""
    if not games:
        return 0.0, 1.0

    def least(won: float) -> float:
        spread = Z95 * sqrt(max(0.0, won * (games - won)) / games + Z95**2 / 4)
        return (won + Z95**2 / 2 - spread) / (games + Z95**2) if won > 0 else 0.0

    return least(wins), 1 - least(games - wins)
