"""PettingZoo's checks around a table, with a short way past them for a call that is in order.

A wrapper finds an attribute only after its own lookup has failed, and that is slow: three wrappers
cost more than the game does. `./run bench environments` measures the gain.
"""

from collections.abc import Iterator
from typing import Any

from pettingzoo.utils import wrappers  # type: ignore[import-untyped]
from pettingzoo.utils.env import AECIterable  # type: ignore[import-untyped]

from roost.env.table import TableEnv


class CheckedEnv(wrappers.BaseWrapper):  # type: ignore[misc]
    """A table with the checks of PettingZoo's own card games. An illegal action ends the game.

    It plays a legal action at once. A call before `reset`, and every other action, goes through
    PettingZoo's wrappers, so the errors and warnings are theirs.
    """

    def __init__(self, table: TableEnv) -> None:
        ending = wrappers.TerminateIllegalWrapper(table, illegal_reward=-1)
        super().__init__(wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(ending)))
        self._table = table
        self._is_reset = self._has_stepped = False

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and self._is_reset:
            return getattr(self._table, name)
        return super().__getattr__(name)

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        self._is_reset = self._has_stepped = True
        self.env.reset(seed, options)

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable:
        return _Turns(self, max_iter) if self._is_reset else self.env.agent_iter(max_iter)

    def observe(self, agent: str) -> Any:
        # Not through the wrappers, which would keep this mask for a later step.
        return (self._table if self._is_reset else self.env).observe(agent)

    def last(self, observe: bool = True) -> Any:
        return (self._table if self._is_reset else self.env).last(observe)

    def action_space(self, agent: str) -> Any:
        return self._table.action_spaces[agent]

    def step(self, action: Any) -> None:
        self._has_stepped, table = True, self._table
        if not (self._is_reset and table.agents and table.step_if_legal(action)):
            self.env.step(action)

    def __str__(self) -> str:
        return str(self._table)


class _Turns(AECIterable):  # type: ignore[misc]
    """The agents in turn. As PettingZoo's own does, it refuses to loop without a step."""

    def __iter__(self) -> Iterator[str]:
        env, table = self.env, self.env.unwrapped
        left = self.max_iter
        while table.agents and left > 0:
            if not env._has_stepped:
                raise AssertionError("need to call step() or reset() in a loop over `agent_iter`")
            env._has_stepped, left = False, left - 1
            yield table.agent_selection
