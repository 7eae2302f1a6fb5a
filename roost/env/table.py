"""A table as a PettingZoo AEC environment. Observations are made from a seat's view alone."""

from collections.abc import Mapping
from operator import index
from random import Random
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from domain.games.interface import Move
from domain.games.playing import play_on
from domain.games.registry import GAMES
from domain.log.chain import Fact, unhashed_event
from domain.log.events import Result
from domain.log.randomness import PlayoutRandomness
from domain.log.schema import validation_error
from domain.table.narration import narrate_play
from domain.table.results import rank, share_of_win
from roost import llm
from roost.env.actions import Actions
from roost.env.encoding import Encoding, reward, seat_encoding

_RENDER_MODES = ("human", "ansi")
_INTEGERS = (int, np.int64)


class _Facts(list[Fact]):
    """A fact never changes, so a copy of an environment, as in a tree search, shares them."""

    def __deepcopy__(self, memo: object) -> "_Facts":
        return _Facts(self)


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
        self._facts = _Facts()  # the game so far, with its secrets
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

    def describe(self, agent: str, **options: Any) -> str:
        """Give what an agent knows as text. The options are those of `roost.llm.describe`."""
        events = [unhashed_event(fact, seq, "") for seq, fact in enumerate(self._facts, 1)]
        return llm.describe(self._snapshot(agent), events, **options)

    def read_action(self, agent: str, reply: str) -> int:
        """Return the action that a reply to `describe` names, or raise `roost.llm.BadReply`."""
        move = self._game.without_optional_fields(llm.read_move(self._snapshot(agent), reply))
        return self._seats[self.possible_agents.index(agent)].moves.index(move)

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
        self._state, self._facts = self._game.setup(len(self.agents), self._options), _Facts()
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
        self._facts.append({"type": "moved", "seat": seat, "by": "player", "move": move})
        self._advance()
        return True

    def render(self) -> str | None:
        """Narrate the last move and what followed from it, with no secrets."""
        if self.render_mode == "ansi":
            return self._narration()
        if self.render_mode == "human":
            print(self._narration())
        else:
            logger.warn("render() needs a render_mode: 'human' or 'ansi'")
        return None

    def close(self) -> None:
        """Do nothing. PettingZoo requires `close` in every environment that can render."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_game": None}  # a `Game` cannot be pickled

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _game=GAMES[state["_name"]])

    def _narration(self) -> str:
        game, lines = self._game, []
        for fact in reversed(self._facts):
            is_move = fact["type"] == "moved"
            public = fact if is_move else game.redact(fact, None)
            lines.append(narrate_play(game, public, self.possible_agents))
            if is_move:
                break
        return "\n".join(reversed(lines))

    def _snapshot(self, agent: str) -> dict[str, Any]:
        """Make the fields of an agent's snapshot that `roost.llm` reads."""
        if not self._facts:
            raise RuntimeError("no game has been dealt; call reset() first")
        game, state, seat = self._game, self._state, self.possible_agents.index(agent)
        return {
            "game": game.name,
            "rules": game.version,
            "options": self._options,
            "seats": [{"kind": "player", "name": name} for name in self.possible_agents],
            "you": seat,
            "seq": len(self._facts),
            "turn": game.turn(state),
            "awaiting": game.awaited(state),
            "left": [],
            "deadline": None,
            "legal": game.legal_moves(state, seat),
            "view": game.view(state, seat),
            "result": self._result() if game.ending(state) else None,
        }

    def _result(self) -> Result:
        game, state = self._game, self._state
        return rank(game, state, [None] * len(self.possible_agents), game.ending(state) or "")

    def _advance(self) -> None:
        """Shuffle, deal and so on, until a seat must move or the game is over."""
        self._state = play_on(self._game, self._state, self._randomness, self._facts)
        if awaited := self._game.awaited(self._state):
            self.agent_selection: str = self.possible_agents[awaited[0]]
        else:
            self._finish()
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        """End the game and give the rewards."""
        result, seats = self._result(), len(self.possible_agents)
        for seat, agent in enumerate(self.possible_agents):
            self.rewards[agent] = reward(share_of_win(result, seat), seats)
            self.terminations[agent] = True
        self._accumulate_rewards()
