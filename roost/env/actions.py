"""The action space of the PettingZoo environments."""

from typing import Any

import numpy as np
from gymnasium import spaces

_MASK_TYPE = np.dtype(np.int8)


class Actions(spaces.Discrete[np.int64]):
    """A `Discrete` space that draws the same masked samples sooner.

    `Discrete.sample(mask)` takes longer than a whole step of a game, mostly to check the mask.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._mask_shape = (count,)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if (
            probability is None
            and type(mask) is np.ndarray
            and mask.dtype is _MASK_TYPE
            and mask.shape == self._mask_shape
        ):
            allowed = mask.nonzero()[0]
            count = len(allowed)
            if 0 < count == mask.tobytes().count(1):  # so it has only zeros and ones
                # NumPy too draws no random number to choose among one.
                action: np.int64 = allowed[self.np_random.integers(count) if count > 1 else 0]
                return action
        return super().sample(mask, probability)
