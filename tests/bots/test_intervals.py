import pytest

from domain.ladders.intervals import wilson


@pytest.mark.parametrize(("wins", "games"), [(81, 263), (1, 29), (2.5, 10), (999, 1000)])
def test_each_bound_is_the_rate_from_which_the_result_lies_196_standard_errors_away(wins, games):
    low, high = wilson(wins, games)
    for bound, sign in ((low, 1), (high, -1)):
        error = (bound * (1 - bound) / games) ** 0.5
        assert (wins / games - bound) / error == pytest.approx(sign * 1.96, abs=1e-3)


def test_a_clean_sweep_reaches_its_end_exactly_and_still_leaves_doubt():
    assert wilson(0, 10) == (0.0, pytest.approx(0.2775, abs=1e-4))
    assert wilson(10, 10) == (pytest.approx(0.7225, abs=1e-4), 1.0)


def test_no_games_say_nothing():
    assert wilson(0, 0) == (0.0, 1.0)
