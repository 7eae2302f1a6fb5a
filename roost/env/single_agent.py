"""One seat of a table as a Gymnasium environment. Bots play the other seats."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from domain.text import join_words
from roost import llm, sim
from roost.bots.calling import end_hook, tell
from roost.env.encoding import Encoding, reward

Opponents = str | sim.Bot | Sequence[str | sim.Bot]
"""A house bot's name or a bot's function, for all other seats; or one for each, going up."""

Observation = NDArray[np.float32]

METADATA: dict[str, Any] = {"render_modes": ["human", "ansi"], "render_fps": 1}


class SingleAgentEnv(gymnasium.Env[Observation, np.int64]):
    """A step is one move of the agent, and then the others' moves until it is awaited again."""

    def __init__(
        self,
        encoding: Encoding,
        seats: int,
        opponents: Opponents,
        seat: int | None,
        options: Mapping[str, Any],
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            # Stable-Baselines3 asks for `rgb_array`, and goes on without it only after a TypeError.
            raise TypeError(f"render_mode is 'human', 'ansi' or None, not {render_mode!r}")
        self.metadata, self.render_mode = dict(METADATA), render_mode
        self._encoding, self._seats, self._options = encoding, seats, options
        sim.new_game(encoding.game, seats, **options)  # it refuses bad arguments
        if seat is not None and seat not in range(seats):
            raise ValueError(f"seat is 0 to {seats - 1} or None, not {seat!r}")
        self._opponents = _bots(opponents, seats - 1)
        self._fixed_seat, self._seat = seat, 0
        self._state: sim.State | None = None  # None outside an episode
        self._last_state: sim.State | None = None  # kept after an episode, to be rendered
        self._mask = np.zeros(len(encoding.moves(seats)), np.int8)
        self._snapshot: dict[str, Any] = {}
        self.observation_space = encoding.observation_space(seats)
        self.action_space = gymnasium.spaces.Discrete(len(self._mask))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        drawn, deal = self.np_random.integers([self._seats, 2**63]).tolist()
        self._seat = drawn if self._fixed_seat is None else self._fixed_seat
        state = sim.new_game(self._encoding.game, self._seats, seed=deal, **self._options)
        if result := self._play_others(state).result:
            raise RuntimeError(f"the game ended ({result['reason']}) before the agent's first move")
        return self._observation(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make a move. A masked action ends the episode with a reward of -1."""
        if self._state is None:
            raise gymnasium.error.ResetNeeded("no game is under way; call reset() first")
        move = self._encoding.move_of(self._snapshot, action)
        if not self._mask[action]:
            self._state = None
            return self._observation(), -1.0, True, False, {**self._info(), "illegal_move": move}
        state = self._play_others(self._state.play(self._seat, move))
        gained = 0.0 if state.awaiting else reward(state.win_chance(self._seat), self._seats)
        return self._observation(), gained, not state.awaiting, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal. sb3-contrib's MaskablePPO looks for this method."""
        return self._mask.astype(np.bool_)

    def render(self) -> Any:
        """Give the agent's position as `roost.llm.describe` does, or for `human` print it."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() needs a render_mode: 'human' or 'ansi'")
            return None
        text = llm.describe(self._snapshot, self._dealt().events(self._seat))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def read_action(self, reply: str) -> int:
        """Return the action that a reply to `render` names, or raise `roost.llm.BadReply`."""
        snapshot = self._dealt().snapshot(self._seat)
        return self._encoding.action_of(snapshot, llm.read_move(snapshot, reply))

    def _dealt(self) -> sim.State:
        if self._last_state is None:
            raise gymnasium.error.ResetNeeded("no game has been dealt; call reset() first")
        return self._last_state

    def _play_others(self, state: sim.State) -> sim.State:
        while (awaiting := state.awaiting) and self._seat not in awaiting:
            bot = self._opponents[(awaiting[0] - self._seat - 1) % self._seats]
            state = state.play(awaiting[0], bot(state.position(awaiting[0])))
        if not awaiting:
            for seat, bot in enumerate(self._opponents, self._seat + 1):
                if end_hook(bot) and (problem := tell(bot, state.position(seat % self._seats))):
                    warnings.warn(f"In on_game_end, an opponent {problem}", stacklevel=3)
        self._state, self._last_state = state if awaiting else None, state
        self._snapshot = state.snapshot(self._seat)
        self._mask = self._encoding.mask_of(self._snapshot)
        if self.render_mode == "human":
            self.render()
        return state

    def _observation(self) -> Observation:
        return self._encoding.observation_of(self._snapshot)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._mask.copy(), "seat": self._seat}


def _bots(opponents: Opponents, count: int) -> list[sim.Bot]:
    each = [opponents] * count if isinstance(opponents, str) or callable(opponents) else opponents
    if len(each) != count:
        raise ValueError(f"opponents: give one bot, or a list of {count}, not of {len(each)}")
    for bot in each:
        if not callable(bot) and bot not in sim.HOUSE_BOTS:
            choices = join_words([*sim.HOUSE_BOTS, "a function"], "or")
            raise ValueError(f"opponents: there is no bot {bot!r}; give {choices}")
    return [sim.HOUSE_BOTS[bot] if isinstance(bot, str) else bot for bot in each]
