"""How the `heuristic` and `search` house bots play Cluk Cluk."""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from operator import add, mul
from typing import Any, NamedTuple

from domain.games.cluk_cluk.moves import PASS, legal_moves
from domain.games.cluk_cluk.sampling import sample_states
from domain.games.cluk_cluk.scoring import laying, sizes_of, strike
from domain.games.cluk_cluk.state import ROUNDS, WEIGHTS, Day, Played, State
from domain.games.interface import Move, Position, SearchSupport, put

_Sizes = tuple[int, ...]

_PRICES = {"take": 1.1, "shove": 0.6, "hide": 1.1, "eat": 1.1}
"""The gain in eggs that makes a card worth playing, if it could also be kept for later."""


class _Observation(NamedTuple):
    """What the heuristic looks at. The seat can see all of it."""

    seat: int
    rounds_left: int
    day: Day | None
    eggs: tuple[int, ...]
    sizes: _Sizes
    played: Played  # only `hide` matters
    hand: Sequence[str]
    stash_size: int


def heuristic(position: Position) -> Move:
    """Pick at random among the moves that `_best` prefers."""
    snapshot = position.snapshot
    view = snapshot["view"]
    eggs, sizes = tuple(view["eggs"]), tuple(view["sizes"])
    played: Played = tuple(["hide" if hiding else None for hiding in view["hiding"]])
    own = view["hand"], len(view["stash"])
    observation = _Observation(
        snapshot["you"], ROUNDS - snapshot["turn"], view["event"], eggs, sizes, played, *own
    )
    return position.random.choice(_best(snapshot["legal"], observation))


def _rollout_policy(state: State, seat: int) -> Sequence[Move]:
    yard, sizes = state.yard, sizes_of(state.plates)
    own = state.hands[seat], len(state.stashes[seat])
    observation = _Observation(
        seat, ROUNDS - yard.round, yard.day, yard.eggs, sizes, state.played, *own
    )
    return _best(legal_moves(state, seat), observation)


def _best(legal: Sequence[Any], observation: _Observation) -> Sequence[Move]:
    """Return the moves that gain most if the scramble ends now. With no gain, hoard or pass."""
    seat, rounds_left, day, eggs, sizes, played, hand, stash_size = observation
    stakes, farmer = _stakes(seat, eggs), day == "farmer"

    def lead(sizes: _Sizes, played: Played) -> float:
        gains = _gains_with_farmer(sizes, eggs, played) if farmer else laying(sizes)
        return int(sum(map(mul, gains, stakes))) / stakes[seat]

    best: list[Move] = []
    most = lead(sizes, played)
    for move in legal:
        kind = move["type"]
        if "card" in move:
            gain = lead(_resized(sizes, seat, move), played)
        elif kind == "hide" and farmer:
            gain = lead(sizes, put(played, seat, kind))
        else:
            continue
        if rounds_left >= (stash_size if kind == "eat" else hand.count(kind)):
            gain -= _PRICES[kind]
        if gain > most:
            best, most = [move], gain
        elif gain == most and best:
            best.append(move)
    # A hoarded card is stashed in the next round, and can be eaten only in the one after.
    return best or [legal[0] if legal[0]["type"] == "hoard" and rounds_left >= 2 else PASS]


@lru_cache(maxsize=1024)
def _stakes(seat: int, eggs: tuple[int, ...]) -> tuple[int, ...]:
    """Weigh one egg of each seat: ours counts for us, and a leading rival's most against us.

    The weights are whole numbers, so that equal moves tie exactly.
    """
    threats = put(tuple([1 << held // 2 for held in eggs]), seat, 0)
    return put(tuple([-threat for threat in threats]), seat, sum(threats))


def _resized(sizes: _Sizes, seat: int, move: Any) -> _Sizes:
    after, weight = list(sizes), WEIGHTS[move["card"]]
    after[move.get("target", seat)] += weight
    if "source" in move:
        after[move["source"]] -= weight
    return tuple(after)


@lru_cache(maxsize=4096)
def _gains_with_farmer(sizes: _Sizes, eggs: tuple[int, ...], played: Played) -> tuple[int, ...]:
    return tuple(map(add, laying(sizes), strike("farmer", sizes, eggs, played)))


def _evaluate(state: State, seat: int) -> float:
    """Score a seat's eggs, cards and feed.

    Early eggs count less, since the farmer may still take them. The weights are rounded from a
    logistic fit to games between heuristic bots.
    """
    hand, rounds_left = state.hands[seat], ROUNDS - state.yard.round
    assets = (
        state.yard.eggs[seat] * (0.75 - 0.045 * rounds_left)
        + 1.3 * min(hand.count("take"), rounds_left + 1)
        + 0.7 * ("hide" in hand)
        + 0.6 * sizes_of(state.stashes)[seat]
        + 0.4 * sizes_of(state.plates)[seat]
    )
    return assets / sqrt(rounds_left + 2)


# With two seats there are few moves to compare, so longer playouts help more than extra ones.
SEARCH = SearchSupport[State](
    sample_states=sample_states,
    rollout_policy=_rollout_policy,
    evaluate=_evaluate,
    turns={2: 3, 3: 1, 4: 1, 5: 1, 6: 1},
    playouts={2: 240, 3: 450, 4: 350, 5: 220, 6: 150},
)
