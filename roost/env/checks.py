"""PettingZoo's checks around a table, with a short way through them for a legal action.

A wrapper finds an attribute only after its own lookup has failed, and that is slow: three wrappers
cost more than the game does. `./run bench environments` measures the gain.
"""

from typing import Any

from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils import wrappers  # type: ignore[import-untyped]

from roost.env.table import TableEnv


def wrapped(table: TableEnv) -> AECEnv:
    """Add the checks that PettingZoo's own card games have. An illegal action ends the game."""
    return _InOrder(table)


class _OfTable:
    """An attribute that is read straight from the table, which has it once it is reset."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, wrapper: Any, owner: type) -> Any:
        return self if wrapper is None else getattr(wrapper._table, self._name)


class _InOrder(wrappers.OrderEnforcingWrapper):  # type: ignore[misc]
    agents = _OfTable()
    agent_selection = _OfTable()

    def __init__(self, table: TableEnv) -> None:
        self._table = table
        super().__init__(_LegalActions(table))

    def last(self, observe: bool = True) -> Any:
        if not hasattr(self._table, "agent_selection"):
            return super().last(observe)  # it says that `reset` must come first
        return self._table.last(observe)

    def action_space(self, agent: str) -> Any:
        return self._table.action_spaces[agent]

    def __str__(self) -> str:
        return str(self._table)


class _LegalActions(wrappers.BaseWrapper):  # type: ignore[misc]
    """Plays a legal action at once, and leaves every other to PettingZoo's wrappers."""

    def __init__(self, table: TableEnv) -> None:
        self._table = table
        ending = wrappers.TerminateIllegalWrapper(table, illegal_reward=-1)
        super().__init__(wrappers.AssertOutOfBoundsWrapper(ending))

    def observe(self, agent: str) -> Any:
        # Not through the wrappers, which would keep this mask for a later step.
        return self._table.observe(agent)

    def step(self, action: Any) -> None:
        if not self._table.step_if_legal(action):
            self.env.step(action)
