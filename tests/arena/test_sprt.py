import json

import pytest

from benchmarks.sprt import MARGIN, simulate
from roost.arena.sprt import Sprt
from tests.support.processes import roost

RUNS = 600
MOST_ERRORS = 40  # 5% of the runs, and two standard deviations


@pytest.mark.parametrize("split", [0.5, 0.85])
def test_equal_bots_are_seldom_told_apart(split):
    decisions, _ = simulate(0, split, RUNS)
    assert decisions["first"] + decisions["second"] <= MOST_ERRORS


@pytest.mark.parametrize("split", [0.5, 0.85])
@pytest.mark.parametrize(("lead", "better"), [(MARGIN, "first"), (-MARGIN, "second")])
def test_a_bot_that_leads_by_the_margin_is_seldom_missed(split, lead, better):
    assert simulate(lead, split, RUNS)[0][better] >= RUNS - MOST_ERRORS


def test_bots_that_play_alike_are_soon_called_equal():
    test = Sprt(MARGIN)
    decisions = [test.add(0) for _ in range(50)]
    assert (decisions[10], decisions[-1]) == (None, "equal")


def test_the_arena_stops_at_the_decision_on_any_number_of_cores(tmp_path):
    words = "arena", "piou-piou", "random", "heuristic", "--sprt", "--seed", 1, "--no-luck"
    result = json.loads(roost(*words, "--jobs", 2, "--json", "--replays", tmp_path).stdout)
    assert result["sprt"] == {"decision": "second", "margin": 0.1}
    assert len(list(tmp_path.iterdir())) == result["games"] < 40
    report = roost(*words, "--jobs", 1).stdout
    assert f"{result['games']} games" in report
    assert "heuristic beats random (SPRT)." in report
