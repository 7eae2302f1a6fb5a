"""A Python bot that thinks ahead with roost.sim, and beats `heuristic` at both games.

Saved as my_bot.py, it runs with:

    roost arena piou-piou my_bot:play heuristic --sprt
"""

from itertools import islice

from roost import sim

PLAYOUTS = {"piou-piou": 320, "cluk-cluk": 120}  # for each halving; more is stronger and slower
TURNS_AHEAD = {"piou-piou": 4, "cluk-cluk": 1}


def play(position):
    """Try the moves on guesses at the hidden cards, and drop the worse half until one is left."""
    snapshot = position.snapshot
    game, moves = snapshot["game"], snapshot["legal"]
    totals = dict.fromkeys(range(len(moves)), 0.0)
    guesses = sim.samples(position)
    while len(totals) > 1:
        # Every move is tried on the same guesses, so that luck cancels between them.
        for state in islice(guesses, max(1, PLAYOUTS[game] // len(totals))):
            for number in totals:
                totals[number] += value(state, snapshot["you"], moves[number], game)
        ranked = sorted(totals, key=totals.get, reverse=True)
        totals = {number: totals[number] for number in ranked[: (len(ranked) + 1) // 2]}
    return moves[next(iter(totals))]


def value(state, seat, move, game):
    """Make the move, let everyone play on as `heuristic` would, and see how the seat stands.

    To do better, judge `later.snapshot(seat)` yourself, or play on with a policy of your own.
    """
    later = state.play(seat, move).rollout(until_turn=state.turn + TURNS_AHEAD[game])
    return later.win_chance(seat) * 0.999 ** (later.turn - state.turn)  # a sooner win is better
