"""A table as a PettingZoo AEC environment. Observations are made from a seat's view alone."""

from collections.abc import Mapping
from operator import index
from random import Random
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from domain.games.interface import Move
from domain.games.registry import GAMES
from domain.log.randomness import PlayoutRandomness
from domain.log.schema import validation_error
from domain.table.results import rank, share_of_win
from roost.env.actions import Actions
from roost.env.encoding import Encoding, reward, seat_encoding

_RENDER_MODES = ("human", "ansi")
_INTEGERS = (int, np.int64)


class TableEnv(AECEnv):  # type: ignore[misc]
    def __init__(
        self, encoding: Encoding, seats: int, options: Mapping[str, Any], render_mode: str | None
    ) -> None:
        super().__init__()
        self._name = encoding.game
        game = self._game = GAMES[self._name]
        if seats not in game.seats:
            raise ValueError(f"num_players is {game.seats[0]} to {game.seats[-1]}, not {seats!r}")
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode is 'human', 'ansi' or None, not {render_mode!r}")
        if reason := validation_error(dict(options), game.shapes.options, encoding.name):
            raise ValueError(reason)
        self.metadata = {
            "name": encoding.name,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._options = game.resolve_options({**game.fair_options, **options}, seats)
        self._randomness = PlayoutRandomness(Random())
        self._state = game.setup(seats, self._options)
        self._narration: list[str] = []
        self._observed: tuple[Any, int, bytes] = (None, 0, b"")  # a state, a seat and its mask
        self._seats = [seat_encoding(encoding, seat, seats) for seat in range(seats)]
        actions = len(self._seats[0].moves)
        self.action_spaces = {agent: Actions(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=encoding.observation_space(seats),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def move_of(self, agent: str, action: int) -> Move:
        """The command that an action stands for, as a server or the arena would take it."""
        return dict(self._seats[self.possible_agents.index(agent)].move(action))

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._randomness = PlayoutRandomness(Random(index(seed)))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._state, self._narration = self._game.setup(len(self.agents), self._options), []
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        game, state, seat = self._game, self._state, self.possible_agents.index(agent)
        encoding = self._seats[seat]
        mask = encoding.mask(game.legal_moves(state, seat))
        self._observed = state, seat, mask.tobytes()
        return {
            "observation": encoding.observation(game.view(state, seat), game.turn(state)),
            "action_mask": mask,
        }

    def step(self, action: int) -> None:
        if self.step_if_legal(action):
            return
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)  # it refuses every action but None
            return
        seat, move = self.possible_agents.index(agent), self.move_of(agent, action)
        if not self.step_if_legal(index(action)):
            reason = self._game.explain_illegal(self._state, seat, move)
            raise ValueError(f"action {action} is masked out for {agent}: {reason}")

    def step_if_legal(self, action: Any) -> bool:
        """Step with a plain legal integer, or with None after the end. Say whether it did."""
        agent, game = self.agent_selection, self._game
        if self.terminations[agent] or self.truncations[agent]:
            if action is None:
                self._was_dead_step(action)
            return action is None
        if type(action) not in _INTEGERS:
            return False
        seat = self.possible_agents.index(agent)
        state, observer, mask = self._observed
        if state is not self._state or observer != seat:
            mask = self._seats[seat].mask(game.legal_moves(self._state, seat)).tobytes()
        if not 0 <= (action := index(action)) < len(mask) or not mask[action]:
            return False
        move = self._seats[seat].moves[action]
        if move["type"] in game.move_defaults:
            move = game.with_optional_fields(move)
        self._state = game.play(self._state, seat, move)
        if self.render_mode:
            self._narration = [f"{agent} {game.narration.move(move, seat, self.possible_agents)}."]
        self._advance()
        return True

    def render(self) -> str | None:
        """Narrate the last move and what followed from it, with no secrets."""
        if self.render_mode == "ansi":
            return "\n".join(self._narration)
        if self.render_mode == "human":
            print(*self._narration, sep="\n")
        else:
            logger.warn("render() needs a render_mode: 'human' or 'ansi'")
        return None

    def close(self) -> None:
        """Do nothing. PettingZoo requires `close` in every environment that can render."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_game": None}  # a `Game` cannot be pickled

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _game=GAMES[state["_name"]])

    def _advance(self) -> None:
        """Shuffle, deal and so on, until a seat must move or the game is over."""
        game, state = self._game, self._state
        while not (awaited := game.awaited(state)) and (
            fact := game.advance(state, self._randomness)
        ):
            state = game.evolve(state, fact)
            if self.render_mode:
                self._narration.append(
                    game.narration.fact(game.redact(fact, None), self.possible_agents)
                )
        self._state = state
        if awaited:
            self.agent_selection: str = self.possible_agents[awaited[0]]
        else:
            self._finish()
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        """End the game and give the rewards."""
        game, seats = self._game, len(self.possible_agents)
        result = rank(game, self._state, [None] * seats, game.ending(self._state) or "")
        for seat, agent in enumerate(self.possible_agents):
            self.rewards[agent] = reward(share_of_win(result, seat), seats)
            self.terminations[agent] = True
        self._accumulate_rewards()
