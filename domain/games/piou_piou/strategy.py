"""How the `heuristic` and `search` house bots play Piou Piou."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from domain.games.interface import Move, Position, SearchSupport
from domain.games.piou_piou.moves import COSTS, moves_with
from domain.games.piou_piou.sampling import sample_states
from domain.games.piou_piou.state import CHICKS_TO_WIN, Card, State

# How much the first copy of a card is wanted, and the second. A third is of no use.
_WANTED_TO_LAY = {"nest": (8, 1), "hen": (9, 4), "rooster": (7, 1), "fox": (6, 3)}
_WANTED_TO_HATCH = {"nest": (5, 1), "hen": (9, 9), "rooster": (4, 4), "fox": (6, 2)}


def heuristic(position: Position) -> Move:
    """Pick at random among the moves that `_best` prefers."""
    snapshot = position.snapshot
    view = snapshot["view"]
    hand, eggs, chicks = tuple(view["hand"]), view["eggs"], view["chicks"]
    return position.random.choice(_best(snapshot["legal"], snapshot["you"], hand, eggs, chicks))


def _rollout_policy(state: State, seat: int) -> Sequence[Move]:
    return _best_with(state.hands[seat], seat, state.eggs, state.chicks, state.target)


@lru_cache(maxsize=4096)  # the playouts of one decision meet the same few situations
def _best_with(
    hand: tuple[Card, ...],
    seat: int,
    eggs: tuple[int, ...],
    chicks: tuple[int, ...],
    target: int | None,
) -> Sequence[Move]:
    return _best(moves_with(hand, seat, eggs, chicks, target), seat, hand, eggs, chicks)


def _best(
    legal: Sequence[Any],
    seat: int,
    hand: tuple[Card, ...],
    eggs: Sequence[int],
    chicks: Sequence[int],
) -> Sequence[Move]:
    """Return the best moves, by a fixed order of preference.

    The order is: defend, hatch, lay an egg that is still needed, steal from the leader, discard the
    least useful card.
    """
    first = legal[0]
    if first["type"] == "lay":
        if legal[1]["type"] != "hatch" and eggs[seat] + chicks[seat] < CHICKS_TO_WIN:
            return [first]
        return _best(legal[1:], seat, hand, eggs, chicks)
    if first["type"] == "steal":
        thefts = [move for move in legal if move["type"] == "steal"]
        leads = [(chicks[move["target"]], eggs[move["target"]]) for move in thefts]
        return [move for move, lead in zip(thefts, leads, strict=True) if lead == max(leads)]
    if first["type"] == "discard":
        return _discards(hand, eggs[seat] > 0)
    return [first]


@cache
def _discards(hand: tuple[Card, ...], has_egg: bool) -> tuple[Move, ...]:
    table = _WANTED_TO_HATCH if has_egg else _WANTED_TO_LAY
    wanted = {card: (*table[card], 0, 0)[hand.count(card) - 1] for card in hand}
    least = min(wanted.values())
    return tuple({"type": "discard", "card": card} for card in wanted if wanted[card] == least)


def _evaluate(state: State, seat: int) -> float:
    to_move = 0.2 if state.active == seat else 0.0
    return _assets(state.hands[seat], state.eggs[seat], state.chicks[seat]) + to_move


@lru_cache(maxsize=4096)
def _assets(hand: tuple[Card, ...], eggs: int, chicks: int) -> float:
    """Score a seat's cards, eggs and chicks.

    The weights are rounded from a logistic fit to games between heuristic bots.
    """
    hens, needed = min(hand.count("hen"), 2), CHICKS_TO_WIN - chicks
    worth = 1.5 * chicks + 0.3 * min(eggs, needed) + 0.3 * hens + 0.15 * hand.count("fox")
    if eggs and hens == 2:
        worth += 2.3 if needed == 1 else 0.5
    if eggs and hand.count("rooster") >= 2:
        worth += 0.4
    if eggs < needed and {*COSTS["lay"]} <= {*hand}:
        worth += 0.15
    return worth


SEARCH = SearchSupport[State](
    sample_states=sample_states,
    rollout_policy=_rollout_policy,
    evaluate=_evaluate,
    turns={2: 4, 3: 4, 4: 4, 5: 5},
    playouts={2: 700, 3: 600, 4: 500, 5: 400},
)
