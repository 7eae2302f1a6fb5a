"""Win rates without luck. Nothing here depends on how good the evaluator's weights are."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import pytest
from click.testing import CliRunner

from benchmarks.luck import MARGIN, PLAYERS, Player, accuracy, stops, with_lead
from domain.analysis.luck import total_luck
from domain.bots import heuristic, random
from domain.games.registry import GAMES
from roost.arena.adjusted import Deal, adjusted_rate
from roost.arena.game import play_game
from roost.arena.schedule import Match
from roost.cli import arena, tournament
from roost.runner.standings_text import adjusted_text
from tests.arena.test_tournament import Page, rows_of

ADJUSTED = ("adjusted_win_rate", "adjusted_interval")

# The terms and the first game of a tournament, as release 1.1.0 wrote them.
RELEASED_JOURNAL = """\
{"game": "piou-piou", "bots": ["heuristic", "random"], "games": 4, "players": 2, \
"move seconds": 60.0, "bots' commands": "4f53cda18c2baa0c0354bb5f", \
"bots' code": "4f53cda18c2baa0c0354bb5f", "seed": 1}
{"number": 0, "seats": [{"entrant": 0, "win": 1.0, "rank": 1, "faults": 0, "timeouts": 0, \
"forfeited": false, "first_fault": null, "forfeit": null, "errors": "", "seconds": 0.0001}, \
{"entrant": 1, "win": 0.0, "rank": 2, "faults": 0, "timeouts": 0, "forfeited": false, \
"first_fault": null, "forfeit": null, "errors": "", "seconds": 3e-05}]}
"""


def run(module, words):
    result = CliRunner().invoke(module.command, [*words.split(), "--seed", "1", "--jobs", "1"])
    assert result.exit_code == 0, result.output
    return result


def without_adjusted(rows):
    ignored = (*ADJUSTED, "thinking_seconds")
    return [{field: row[field] for field in row if field not in ignored} for row in rows]


def width(deals):
    low, high = adjusted_rate(deals)["adjusted_interval"]
    return high - low


@pytest.mark.slow
@pytest.mark.parametrize("player", PLAYERS)
def test_the_estimate_has_no_bias_and_its_interval_covers(player):
    result = accuracy(PLAYERS[player], deals=60, runs=300)
    assert abs(result.bias) < 3 * result.error
    assert result.coverage > 0.92
    assert result.width < 1.15


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "seats"), [(2, 2), (2, 4), (5, 2), (5, 4)])
def test_the_interval_covers_after_a_few_games(deals, seats):
    assert min(accuracy(p, deals, 250, seats).coverage for p in PLAYERS.values()) > 0.92


def test_a_deals_own_result_does_not_choose_the_weight_of_its_luck():
    """Luck that is skewed would show that as a bias. Here the mean is taken over every case."""
    cases = {Deal(2, 1.5, 0.3): 0.25, Deal(2, 1, -0.1): 0.75}
    mean = sum(
        cases[a] * cases[b] * cases[c] * adjusted_rate([a, b, c])["adjusted_win_rate"]
        for a in cases
        for b in cases
        for c in cases
    )
    assert mean == pytest.approx((1.5 * 0.25 + 0.75) / 2, abs=1e-12)


def test_equal_bots_need_far_fewer_games_and_a_lopsided_match_few_more():
    assert accuracy(PLAYERS["equal"], deals=300, runs=5).width < 0.65
    assert accuracy(PLAYERS["almost never wins"], deals=300, runs=5).width < 1.15


def test_a_bot_that_has_won_every_game_may_still_lose_one():
    estimate = adjusted_rate([Deal(2, 2, 0)] * 50)
    assert estimate["adjusted_win_rate"] == estimate["adjusted_interval"][1] == 1
    assert 0.94 < estimate["adjusted_interval"][0] < 0.97


def test_one_deal_says_nothing():
    assert adjusted_rate([Deal(2, 2, -0.5)]) == {ADJUSTED[0]: 1, ADJUSTED[1]: (0, 1)}


def test_the_difference_between_rivals_is_not_taken_for_chance():
    deals = [Deal(2, 2, 0, "weak"), Deal(2, 0, 0, "strong")] * 50
    assert width(deals) < width([deal._replace(table=None) for deal in deals]) / 4


def resigns_on_a_poor_hand(position):
    is_poor = position.snapshot["turn"] > 2 and len(position.snapshot["legal"]) < 4
    return {"type": "resign"} if is_poor else heuristic(position)


def crashes_now_and_then(position):
    assert position.random.random() < 0.7
    return random(position)


@pytest.mark.slow
@pytest.mark.parametrize("bot", [resigns_on_a_poor_hand, crashes_now_and_then])
def test_the_luck_of_real_games_has_a_mean_of_zero(bot):
    match, luck = Match("piou-piou", ("a:bot", "heuristic"), 240, seed=1), []
    for number in range(0, match.games, 2):
        outcome, events = play_game(match, [bot, heuristic], number)
        luck.append(total_luck(events)[outcome.seat_of(0)])
    assert abs(fmean(luck)) < 4 * stdev(luck) / len(luck) ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("lead", "right"), [(0, "equal"), (MARGIN, "first"), (-MARGIN, "second")])
def test_the_adjusted_sprt_is_as_often_right_in_under_half_of_the_games(lead, right):
    decisions, games = stops(with_lead(lead), 300, adjusted=True)
    assert decisions[right] >= 300 - 22  # 5% of the runs, and two standard deviations
    assert games < stops(with_lead(lead), 100, adjusted=False)[1] / 2


def test_the_sum_for_two_bots_is_one_even_if_a_deal_is_incomplete():
    rng = Random(1)
    one = [Player().deal(rng, seats) for seats in (2, 2, 2, 2, 1)]
    other = [Deal(games, games - wins, -luck) for games, wins, luck, _ in one]
    assert sum(adjusted_rate(deals)[ADJUSTED[0]] for deals in (one, other)) == pytest.approx(1)


def test_the_arena_adds_two_fields_and_a_column_and_changes_nothing_else(monkeypatch):
    match = "piou-piou heuristic heuristic heuristic --games 6"
    result, plain = (
        json.loads(run(arena, f"{match} --json {flag}").stdout) for flag in ("", "--no-luck")
    )
    assert {**result, "bots": without_adjusted(result["bots"])} == plain
    assert any(bot["adjusted_win_rate"] != bot["win_rate"] for bot in result["bots"])
    table = run(arena, match).stdout.splitlines()[3:6]
    assert all(map(str.endswith, table, map(adjusted_text, result["bots"])))

    monkeypatch.setitem(GAMES, "piou-piou", replace(GAMES["piou-piou"], evaluator=None))
    assert json.loads(run(arena, f"{match} --json").stdout) == plain
    refused = CliRunner().invoke(arena.command, [*match.split(), "--sprt", "--adjusted"])
    assert (refused.exit_code, "has no evaluator" in refused.stderr) == (2, True)


@pytest.mark.slow
def test_the_sprt_uses_luck_only_when_asked(monkeypatch):
    told, add = [], arena.Sprt.add
    monkeypatch.setattr(arena.Sprt, "add", lambda *given: told.append(given[2]) or add(*given))
    match = "piou-piou heuristic heuristic --sprt --sprt-margin 20 --json"
    assert json.loads(run(arena, match).stdout)["games"] == 56  # as in release 1.1.0
    assert not any(told)
    assert json.loads(run(arena, f"{match} --adjusted").stdout)["sprt"]["adjusted"]
    assert any(told)


def test_a_tournament_appends_its_column_everywhere(folder):
    match = "piou-piou heuristic random --games 4 --json"
    rows = json.loads(run(tournament, f"{match} --out new").stdout)["standings"]
    plain = json.loads(run(tournament, f"{match} --out plain --no-luck").stdout)["standings"]
    assert without_adjusted(rows) == without_adjusted(plain)
    assert not set(ADJUSTED) & set(plain[0])
    first, columns = rows_of("new/standings.csv")[0], list(rows_of("plain/standings.csv")[0])
    assert list(first) == [*columns, "adjusted_win_rate", "adjusted_low", "adjusted_high"]
    figures = [rows[0]["adjusted_win_rate"], *rows[0]["adjusted_interval"]]
    assert [*map(float, list(first.values())[-3:])] == figures
    assert adjusted_text(rows[0]) in Page("new/report.html").texts
    resumed = run(tournament, match.replace("--json", "--out new")).stdout
    assert resumed.splitlines()[3].endswith(adjusted_text(rows[0]))


def test_a_bot_without_games_has_no_adjusted_rate(folder):
    printed = run(tournament, "piou-piou random random random --games 1 --out out").stdout
    assert printed.count("no games") == 1
    assert rows_of("out/standings.csv")[-1]["adjusted_low"] == ""


def test_a_journal_of_release_1_1_resumes(folder):
    folder({"out/progress.jsonl": RELEASED_JOURNAL})
    done = run(tournament, "piou-piou heuristic random --games 4 --out out --json")
    assert "Resuming: 1 of 4" in done.stderr
    assert Path("out/progress.jsonl").read_text().startswith(RELEASED_JOURNAL)
    assert sum(row[ADJUSTED[0]] for row in json.loads(done.stdout)["standings"]) == pytest.approx(1)
