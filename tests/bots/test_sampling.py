from collections import Counter
from itertools import chain, islice

import pytest

from tests.bots.positions import TABLES, moments, opened, position


def unplayed_cards(state):
    if hasattr(state, "yard"):
        yard = state.yard
        piles = (yard.feed_deck, yard.action_deck, yard.day_deck, *state.stashes)
    else:
        piles = (state.draw_pile,)
    return Counter(chain(*piles, *state.hands))


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_sampled_state_differs_from_the_truth_only_in_where_the_unseen_cards_lie(table):
    for referee, seat in moments(*table):
        game, truth = referee.table.game, referee.table.state
        sample = next(game.search.sample_states(position(referee, seat)))
        assert game.view(sample, seat) == game.view(truth, seat)
        assert game.awaited(sample) == game.awaited(truth)
        assert game.turn(sample) == game.turn(truth)
        assert game.legal_moves(sample, seat) == game.legal_moves(truth, seat)
        assert unplayed_cards(sample) == unplayed_cards(truth)


@pytest.mark.parametrize("table", [("piou-piou", 2, None), ("cluk-cluk", 2, "race")], ids=str)
def test_another_seat_may_hold_any_kind_of_card(table):
    referee = opened(*table)
    samples = islice(referee.table.game.search.sample_states(position(referee, 0)), 100)
    assert len({sample.hands[1][0] for sample in samples}) == 4
