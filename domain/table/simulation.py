"""A game that is played in memory, with no clock and no hash chain. `roost.sim` makes it public.

It calls the game's functions without the referee, whose events and waits would cost a search
several times what its moves do.
"""

from collections.abc import Container, Iterator, Mapping
from copy import deepcopy
from functools import partial
from math import exp
from typing import Any, Self

from domain.games.interface import Game, Move, Position, SearchSupport, Viewer
from domain.games.playing import Choose, SeatMove, play_on
from domain.games.registry import VERSIONS
from domain.log.chain import Event, Fact, unhashed_event
from domain.log.events import Result
from domain.log.randomness import PlayoutRandomness
from domain.log.schema import by_type, validation_error
from domain.table.results import rank, share_of_win
from domain.table.views import redact_event
from domain.text import join_words
from roost.evidence.protocol.hashes import NO_HASH

_UNCHANGED = ("id", "game", "created_at", "creator", "commitment", "ladder", "rematch_of", "step")
"""The fields of a snapshot that a simulation copies from its origin."""

_Step = Fact | SeatMove
"""A fact, or a seat with its move. Most simulated moves never need to become events."""

_History = tuple["_History", list[_Step], Mapping[int, int]] | None
"""The earlier history, which states share; the newest steps; and the seats that had left then."""


def game_of(snapshot: Mapping[str, Any]) -> Game[Any]:
    """Return the rules that a snapshot's game is played by."""
    # Servers of release 1.0 send no `rules`; they have only version 1.
    return VERSIONS[snapshot["game"], snapshot.get("rules", 1)]


class Origin:
    """The real position from which simulated games go on. Its `random` decides their chance."""

    def __init__(self, position: Position) -> None:
        self.position, self.game = position, game_of(position.snapshot)
        self.seats = range(len(position.snapshot["seats"]))
        self.randomness = PlayoutRandomness(position.random)

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (self.position,)  # a `Game` cannot be pickled

    def left(self) -> dict[int, int]:
        """The seats that have left, each with a number that is higher if it left later."""
        left = self.position.snapshot["left"]
        if len(left) < 2:  # there is no order to find, and reading events may cost a request
            return dict.fromkeys(left, 0)
        leavings = [event for event in self.position.events if event["type"] == "left"]
        return {seat: event["seq"] for event in leavings for seat in event["data"]["seats"]}


class Simulation:
    """A whole game at one moment, with every card. It awaits a move or is over, and never changes.

    As at a real table, a seat that has left plays its default moves by itself.
    """

    __slots__ = ("_ending", "_history", "_left", "_origin", "_seq", "_state")

    def __init__(
        self,
        origin: Origin,
        state: Any,
        left: Mapping[int, int],
        ending: str | None = None,
        history: _History = None,
        seq: int = 0,
    ) -> None:
        self._origin, self._state, self._left, self._ending = origin, state, left, ending
        self._history, self._seq = history, seq or origin.position.snapshot["seq"]

    @classmethod
    def samples(cls, position: Position) -> Iterator[Self]:
        """Yield states, without end, in which the cards that a seat has not seen are guessed."""
        if position.snapshot["you"] is None:
            raise ValueError("sampling needs a seat's position, and this is a spectator's")
        if not position.snapshot["awaiting"]:
            raise ValueError("sampling needs a game that awaits a move, and this one awaits none")
        origin = Origin(position)
        left, states = origin.left(), search_support(origin.game).sample_states(position)
        return (cls(origin, state, left) for state in states)

    @property
    def awaiting(self) -> tuple[int, ...]:
        """The seats that may move. There are none once the game is over."""
        return () if self._ending else self._origin.game.awaited(self._state)

    @property
    def turn(self) -> int:
        """The number of the turn, or of the round, from 1."""
        return self._origin.game.turn(self._state)

    @property
    def result(self) -> Result | None:
        """`winners`, `ranks` and `reason`, as in a snapshot; None until the game is over."""
        if not self._ending:
            return None
        left_at = [self._left.get(seat) for seat in self._origin.seats]
        return rank(self._origin.game, self._state, left_at, self._ending)

    def legal(self, seat: int) -> list[dict[str, Any]]:
        """A seat's legal moves. A seat that is not awaited has none."""
        self._check_seat(seat)
        if self._ending:
            return []
        return [dict(move) for move in self._origin.game.legal_moves(self._state, seat)]

    def play(self, seat: int, move: Move) -> Self:
        """Return the state after a move and the draws that follow it, or raise `ValueError`."""
        game, state = self._origin.game, self._state
        if self._ending or move not in game.legal_moves(state, seat):
            self._check_unlisted_move(seat, move)
            if move["type"] == "resign":
                return self._resign(seat)
        move = game.with_optional_fields(move)
        return self._carry_on(game.play(state, seat, move), [(seat, move)], self._left)

    def rollout(self, until_turn: int | None = None) -> Self:
        """Let every seat play as `heuristic` does, until that turn begins or the game ends."""
        if self._ending:
            return self
        game, left, rng = self._origin.game, self._left, self._origin.position.random.random
        policy = search_support(game).rollout_policy

        def choose(state: Any, awaited: tuple[int, ...]) -> SeatMove | None:
            if until_turn is not None and game.turn(state) >= until_turn:
                return _absent_move(game, left, state, awaited)
            seat = awaited[int(rng() * len(awaited))]
            liked = [game.default_move(state, seat)] if seat in left else policy(state, seat)
            return seat, liked[int(rng() * len(liked))]

        return self._carry_on(self._state, [], left, choose)

    def win_chance(self, seat: int) -> float:
        """A seat's share of the win if the game is over; until then, `search`'s estimate of it."""
        self._check_seat(seat)
        if result := self.result:
            return share_of_win(result, seat)
        evaluate = search_support(self._origin.game).evaluate
        odds = {n: exp(evaluate(self._state, n)) for n in self._origin.seats if n not in self._left}
        return odds.get(seat, 0.0) / sum(odds.values())

    def snapshot(self, seat: Viewer) -> dict[str, Any]:
        """The game as a seat, or a spectator (None), sees it. It has the HTTP snapshot's fields."""
        game, state, start = self._origin.game, self._state, self._origin.position.snapshot
        legal = [] if seat is None else self.legal(seat)
        default_move = {**game.default_move(state, seat)} if seat is not None and legal else None
        return {
            **{name: start.get(name) for name in _UNCHANGED},
            "options": dict(start["options"]),
            "seats": [dict(place) for place in start["seats"]],
            "rules": game.version,
            "status": "finished" if self._ending else "running",
            "result": self.result,
            "seq": self._seq,
            "hash": NO_HASH if self._history else start["hash"],
            "turn": game.turn(state),
            "you": seat,
            "awaiting": list(self.awaiting),
            "left": sorted(self._left),
            "now": start["now"],
            "deadline": None,
            "legal": legal,
            "default_move": default_move,
            "view": dict(game.view(state, seat)),
        }

    def events(self, seat: Viewer) -> list[Any]:
        """The events that a seat may see: the real ones, and then the simulated moves and deals."""
        if seat is not None:
            self._check_seat(seat)
        start, history = self._origin.position, self._history
        facts: list[Fact] = []
        while history:
            history, steps, left = history
            facts += [_fact(self._origin.game, step, left) for step in reversed(steps)]
        events: list[Event] = list(start.events[: start.snapshot["seq"]])
        for fact in reversed(facts):
            events.append(unhashed_event(fact, len(events) + 1, start.snapshot["now"]))
        return deepcopy([redact_event(self._origin.game, event, seat) for event in events])

    def __repr__(self) -> str:
        now = f"over ({self._ending})" if self._ending else f"awaiting {list(self.awaiting)}"
        return f"<{type(self).__name__} of {self._origin.game.name}: turn {self.turn}, {now}>"

    def _carry_on(
        self,
        state: Any,
        steps: list[_Step],
        left: Mapping[int, int],
        choose: Choose[Any] | None = None,
    ) -> Self:
        """Deal, and make the moves that `choose` gives. By default only absent seats move."""
        origin, game = self._origin, self._origin.game
        ending: str | None = "forfeit"
        if not left or len(origin.seats) - len(left) > 1:
            choose = choose or (partial(_absent_move, game, left) if left else None)
            state = play_on(game, state, origin.randomness, steps, choose)
            ending = None if game.awaited(state) else game.ending(state)
        history, seq = (self._history, steps, left), self._seq + len(steps)
        return type(self)(origin, state, left, ending, history, seq)

    def _resign(self, seat: int) -> Self:
        fact = {"type": "left", "seats": [seat], "reason": "resigned"}
        return self._carry_on(self._state, [fact], {**self._left, seat: self._seq + 1})

    def _check_seat(self, seat: int) -> None:
        if seat not in self._origin.seats:
            raise ValueError(f"this table's seats are 0 to {self._origin.seats[-1]}, not {seat!r}")

    def _check_unlisted_move(self, seat: int, move: Move) -> None:
        """Refuse a move that `legal` lacks, unless it resigns or only adds optional fields."""
        game = self._origin.game
        self._check_seat(seat)
        if self._ending:
            raise ValueError(f"the game is over ({self._ending})")
        if seat in self._left:
            raise ValueError(f"seat {seat} has left the game")
        if move == {"type": "resign"}:
            return
        if seat not in self.awaiting:
            awaited = join_words(f"seat {other}" for other in self.awaiting)
            raise ValueError(f"the game awaits {awaited}, not seat {seat}")
        kind = move.get("type") if isinstance(move, Mapping) else None
        shape = by_type(game.shapes.move).get(kind) if isinstance(kind, str) else None
        if shape is None:
            raise ValueError(f"{move!r} is not a move of {game.title}; choose one of `legal(seat)`")
        if reason := validation_error(dict(move), shape, move["type"]):
            raise ValueError(reason)
        if game.without_optional_fields(move) not in self.legal(seat):
            raise ValueError(game.explain_illegal(self._state, seat, move))


def _absent_move(
    game: Game[Any], left: Container[int], state: Any, awaited: tuple[int, ...]
) -> SeatMove | None:
    """Return the default move of the first awaited seat that has left, if there is one."""
    for seat in awaited:
        if seat in left:
            return seat, game.with_optional_fields(game.default_move(state, seat))
    return None


def _fact(game: Game[Any], step: _Step, left: Container[int]) -> Fact:
    if not isinstance(step, tuple):
        return step
    seat, move = step
    by = "absence" if seat in left else "player"
    return {"type": "moved", "seat": seat, "by": by, "move": game.with_optional_fields(move)}


def search_support(game: Game[Any]) -> SearchSupport[Any]:
    """Return a game's means of thinking ahead, or raise `ValueError` if it has none."""
    if game.search is None:
        raise ValueError(f"{game.title} has no `search` support, so it cannot sample or estimate")
    return game.search
