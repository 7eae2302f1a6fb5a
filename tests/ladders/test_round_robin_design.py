"""The round-robin schedule's balance."""

from collections import Counter
from itertools import combinations, permutations
from math import comb

import pytest

from domain.ladders.round_robin import RoundRobin


def cycles(size, seats, count=1, **how):
    schedule = RoundRobin(range(size), seats, **how)
    return [schedule.seating(number) for number in range(count * schedule.cycle_games)]


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_pair_meets_equally_often_and_everyone_has_every_seat_equally_often(seats):
    for size in [*range(seats, 15), 20]:
        tables = cycles(size, seats)
        assert all(len(set(table)) == seats for table in tables)
        met, sat = meetings(tables), Counter(at for table in tables for at in enumerate(table))
        assert (len(met), len(set(met.values()))) == (comb(size, 2), 1), size
        assert (len(sat), len(set(sat.values()))) == (size * seats, 1), size


def test_at_two_seats_each_of_a_pair_goes_first_once():
    assert sorted(map(tuple, cycles(7, 2))) == list(permutations(range(7), 2))


def test_a_design_is_far_shorter_than_every_combination():
    assert len(cycles(20, 4)) == 380 < comb(20, 4)


def test_the_largest_roster_is_balanced_to_within_one_meeting():
    met = meetings(cycles(100, 4))
    assert len(met) == comb(100, 2)
    assert set(met.values()) <= {11, 12, 13}


def test_a_paired_deal_puts_each_of_its_entrants_in_each_seat():
    schedule = RoundRobin("abcdefg", 3, paired=True)
    for first in range(0, 2 * schedule.cycle_games, 3):
        games = range(first, first + 3)
        assert {schedule.deal(number) for number in games} == {first // 3}
        for in_seat in zip(*map(schedule.seating, games), strict=True):
            assert sorted(in_seat) == sorted(schedule.seating(first))


def test_two_cycles_of_a_final_for_three_have_every_order():
    assert sorted(map(tuple, cycles(3, 3, 2))) == list(permutations(range(3)))


def test_too_few_entrants_are_refused():
    with pytest.raises(ValueError, match="at least 4 entrants"):
        RoundRobin("abc", 4)
