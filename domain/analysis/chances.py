"""Each seat's chance of winning from a state, what each move is worth, and the luck of a draw."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, exp, prod
from typing import Any

from domain.analysis.network import network
from domain.games.interface import Draw, Evaluator, Game, Move, Position
from domain.table.simulation import game_of, search_support


def evaluator_of(game: Game[Any]) -> Evaluator[Any]:
    """Return a game's evaluator, or raise `ValueError` if it has none."""
    if game.evaluator is None:
        raise ValueError(f"{game.title} has no evaluator, so its games cannot be analysed")
    return game.evaluator


def chances(
    game: Game[Any], state: Any, left: Collection[int] = (), viewer: int | None = None
) -> list[float]:
    """Estimate each seat's share of the win, from what `viewer` knows or else from every hand.

    The seats that have `left` cannot win. At the end of the game, the shares are exact.
    """
    evaluator = evaluator_of(game)
    state = evaluator.settle(state)
    if game.ending(state):
        scores = game.scores(state)
        best = max(score for seat, score in enumerate(scores) if seat not in left)
        odds = [float(score == best) for score in scores]
    else:
        odds = [*map(exp, network(evaluator.weights).log_odds(evaluator.inputs(state, viewer)))]
    for seat in left:
        odds[seat] = 0.0
    total = sum(odds)
    return [own / total for own in odds]


def move_values(
    game: Game[Any], state: Any, seat: int, moves: Sequence[Move], left: Collection[int] = ()
) -> list[float]:
    """Estimate a seat's share of the win after each move, from only what that seat knows."""
    return [chances(game, game.play(state, seat, move), left, seat)[seat] for move in moves]


def values_in(position: Position) -> list[float]:
    """Value each legal move of a position. Any guess at the hidden cards will do: none is read."""
    snapshot, game = position.snapshot, game_of(position.snapshot)
    state = next(search_support(game).sample_states(position))
    return move_values(game, state, snapshot["you"], snapshot["legal"], snapshot["left"])


def is_mistake(game: Game[Any], state: Any, cost: float) -> bool:
    """Say whether a move's cost in a state is more than the evaluator's own error could be."""
    evaluator = evaluator_of(game)
    return cost > evaluator.noise and evaluator.can_judge(state)


def luck_of_draw(game: Game[Any], draw: Draw[Any], left: Collection[int] = ()) -> list[float]:
    """Return each seat's chance after a draw, less its mean over all that could have been drawn.

    So the mean luck of a draw is zero, however wrong the evaluator is and however anyone plays.
    """
    drawn, weighted = tuple(sorted(draw.cards)), []
    for cards, probability in _possible_draws(draw.pile, len(drawn)):
        weight = (cards == drawn) - probability
        weighted.append([weight * chance for chance in chances(game, draw.after(cards), left)])
    return [*map(sum, zip(*weighted, strict=True))]


def _possible_draws(pile: Sequence[Any], size: int) -> Iterator[tuple[tuple[Any, ...], float]]:
    """Yield each set of cards that a shuffled pile can give, sorted, with its probability."""
    copies, total = Counter(pile), comb(len(pile), size)
    for cards in combinations_with_replacement(sorted(copies), size):
        if ways := prod([comb(copies[card], cards.count(card)) for card in {*cards}]):
            yield cards, ways / total
