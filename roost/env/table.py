"""A table as a PettingZoo AEC environment. Observations are made from a seat's view alone."""

from collections.abc import Mapping
from operator import index
from random import Random
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils import wrappers  # type: ignore[import-untyped]

from domain.games.interface import Game, Move
from domain.games.registry import GAMES
from domain.log.randomness import PlayoutRandomness
from domain.log.schema import validation_error
from roost.env.encoding import Encoding, Feature, for_seat

_RENDER_MODES = ("human", "ansi")


class TableEnv(AECEnv):  # type: ignore[misc]
    def __init__(
        self, encoding: Encoding, seats: int, options: Mapping[str, Any], render_mode: str | None
    ) -> None:
        super().__init__()
        self._encoding = encoding
        game = self._game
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
        self._random = Random()
        self._state = game.setup(seats, self._options)
        self._narration: list[str] = []
        moves = encoding.moves(seats)
        self._moves = [[for_seat(move, seat, seats) for move in moves] for seat in range(seats)]
        self._actions = [{_key(move): n for n, move in enumerate(own)} for own in self._moves]
        maximum = np.array([maximum for _, maximum in self._features(0)], np.float32)
        self.action_spaces = {agent: spaces.Discrete(len(moves)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, maximum, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (len(moves),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def move_of(self, agent: str, action: int) -> Move:
        """The command that an action stands for, as a server or the arena would take it."""
        moves = self._moves[self.possible_agents.index(agent)]
        if not 0 <= index(action) < len(moves):
            raise ValueError(f"the actions are 0 to {len(moves) - 1}, not {action}")
        return dict(moves[action])

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._random = Random(index(seed))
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
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(self._moves[seat]), np.int8)
        for move in self._game.legal_moves(self._state, seat):
            mask[self._actions[seat][_key(move)]] = 1
        observation = np.array([value for value, _ in self._features(seat)], np.float32)
        return {"observation": observation, "action_mask": mask}

    def step(self, action: int) -> None:
        agent, game = self.agent_selection, self._game
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat, move = self.possible_agents.index(agent), self.move_of(agent, action)
        if move not in game.legal_moves(self._state, seat):
            reason = game.explain_illegal(self._state, seat, move)
            raise ValueError(f"action {action} is masked out for {agent}: {reason}")
        move = {**game.move_defaults.get(move["type"], {}), **move}
        self._state = game.play(self._state, seat, move)
        if self.render_mode:
            self._narration = [f"{agent} {game.narration.move(move, seat, self.possible_agents)}."]
        self._advance()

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

    @property
    def _game(self) -> Game[Any]:
        # Looked up and not kept, so that an environment can be pickled.
        return GAMES[self._encoding.game]

    def _features(self, seat: int) -> list[Feature]:
        game, seats = self._game, len(self.possible_agents)
        order = [(seat + offset) % seats for offset in range(seats)]
        view, turn = game.view(self._state, seat), game.turn(self._state)
        return list(self._encoding.features(view, order, turn))

    def _advance(self) -> None:
        """Shuffle, deal and so on, until a seat must move or the game is over."""
        game, randomness = self._game, PlayoutRandomness(self._random)
        while fact := game.advance(self._state, randomness):
            self._state = game.evolve(self._state, fact)
            if self.render_mode:
                self._narration.append(
                    game.narration.fact(game.redact(fact, None), self.possible_agents)
                )
        if game.ending(self._state):
            self._finish()
        else:
            self.agent_selection: str = self.possible_agents[game.awaited(self._state)[0]]
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        """End the game and give the rewards. They add up to zero, and a sole winner gets 1."""
        scores = list(self._game.scores(self._state))
        best, seats = max(scores), len(scores)
        for agent, score in zip(self.possible_agents, scores, strict=True):
            share = 1 / scores.count(best) if score == best else 0.0
            self.rewards[agent] = (share * seats - 1) / (seats - 1)
            self.terminations[agent] = True
        self._accumulate_rewards()


def wrapped(table: TableEnv) -> AECEnv:
    """Add the checks that PettingZoo's own card games have. An illegal action ends the game."""
    checked = wrappers.TerminateIllegalWrapper(table, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(checked))


def _key(move: Move) -> frozenset[tuple[str, Any]]:
    return frozenset(move.items())
