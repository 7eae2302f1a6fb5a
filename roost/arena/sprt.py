"""A sequential probability ratio test (SPRT): it stops a match as soon as the answer is clear.

Two one-sided tests run side by side (Sobel and Wald, 1949), one for each bot being the better. Each
weighs "equal" against "ahead by the margin", by the normal approximation. Games on one deal are
not independent, so an observation is one bot's lead over a whole deal.
"""

from math import log
from typing import Literal, NotRequired, TypedDict

from roost.arena.adjusted import LuckFit

Decision = Literal["first", "second", "equal"]

FALSE_WINNER = 0.05
"""How often one of two equal bots may be called the better."""
MISSED_WINNER = 0.05
"""How often a bot that is ahead by the margin may not be called the better."""

_ACCEPT = log((1 - MISSED_WINNER) / (FALSE_WINNER / 2))
_REJECT = log(MISSED_WINNER / (1 - FALSE_WINNER / 2))
# Added to the squared deviations. Without it, a few alike deals would pass for certainty.
_PRIOR_SQUARES = 3.0


class SprtResult(TypedDict):
    """`decision` is null if the games ran out first. `adjusted` is there only if it is true."""

    decision: Decision | None
    margin: float
    adjusted: NotRequired[bool]


class Sprt:
    """Compares two bots. `margin` is the smallest difference in win rate that is worth finding."""

    def __init__(self, margin: float) -> None:
        self.margin = margin
        self._fit = LuckFit()
        self._plain_squares = self._sum = self._squares = 0.0

    def add(self, lead: float, luck: float = 0.0) -> Decision | None:
        """Count a deal, given the first bot's lead in win rate on it. Return any decision.

        `luck` is its lead in luck, which is taken out with the weight that earlier deals give it.
        """
        adjusted = lead - self._fit.weight() * luck
        self._fit = fit = self._fit.add(lead, luck)
        self._plain_squares += lead * lead
        self._sum += adjusted
        self._squares += adjusted * adjusted
        deals, margin = fit.deals, self.margin
        deviations = self._squares - self._sum**2 / deals
        plain_deviations = self._plain_squares - fit.results**2 / deals
        # The prior shrinks as the variance does, or it would use up much of the gain.
        share_left = min(1, (deviations + _PRIOR_SQUARES) / (plain_deviations + _PRIOR_SQUARES))
        variance = (deviations + share_left * _PRIOR_SQUARES) / deals
        # The test of the bot that is behind has the lower ratio, so it never decides alone.
        log_ratio = margin * (abs(self._sum) - deals * margin / 2) / variance
        if log_ratio >= _ACCEPT:
            return "first" if self._sum > 0 else "second"
        return "equal" if log_ratio <= _REJECT else None
