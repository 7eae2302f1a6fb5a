"""Elo, its intervals and the verdict."""

import csv
import io
from itertools import combinations
from math import comb, log
from random import Random

import choix
import numpy as np
import pytest

from domain.ladders.results import GameResult, SeatResult
from domain.ladders.round_robin import RoundRobin
from domain.ladders.spreadsheets import games_csv, standings_csv
from roost.evidence.standings.bradley_terry import ELO_PER_LOGIT, Fit
from roost.evidence.standings.ranking import head_to_head, standings
from roost.evidence.standings.tally import Tally
from roost.runner.standings_text import standings_lines
from roost.tournament.page import report_html


def game(deal=None, **ranks):
    return GameResult("game", tuple(map(SeatResult, ranks, ranks.values())), None, deal)


def duel(wins, losses):
    return [game(a=1, b=2)] * wins + [game(a=2, b=1)] * losses


def simulate(random, strengths, seats, games, *, paired=False):
    """Rank by strength plus Gumbel noise, so that each pair follows the Bradley-Terry model.

    On 70% of paired deals the noise is in the cards: it stays with the seat for the whole deal.
    """
    schedule, results = RoundRobin(list(strengths), seats, paired=paired), []
    for number in range(games):
        if not paired or number % seats == 0:
            cards_decide, luck = paired and random.random() < 0.7, []
        if not (luck and cards_decide):
            luck = [-log(random.expovariate(1)) for _ in range(seats)]
        names = schedule.seating(number)
        scores = {name: strengths[name] + noise for name, noise in zip(names, luck, strict=True)}
        ranks = {name: 1 + sum(s > scores[name] for s in scores.values()) for name in names}
        results.append(game(schedule.deal(number) if paired else None, **ranks))
    return results


@pytest.mark.parametrize("paired", [False, True])
def test_any_shuffle_of_the_results_gives_the_same_table(paired):
    random = Random(1)
    results = simulate(random, dict.fromkeys("abcdef", 0), 4, 120, paired=paired)
    results += [game(a=1, b=1, c=1, d=4), game(a=1, b=1, c=3, d=3)]
    first = Tally(results)
    for _ in range(10):
        random.shuffle(results)
        assert standings(Tally(results)) == standings(first)
        assert head_to_head(Tally(results)) == head_to_head(first)


@pytest.mark.parametrize("seats", [2, 4])
def test_the_fit_agrees_with_choix(seats):
    strengths = {name: number / 2 for number, name in enumerate("abcdefg")}
    results = [*simulate(Random(2), strengths, seats, 210), game(a=1, g=1)]
    wins = (1 - np.eye(7)) / 6 / 2  # the prior: one draw each, spread over six opponents
    for result in results:
        for one, other in combinations(result.seats, 2):
            row, column = "abcdefg".index(one.name), "abcdefg".index(other.name)
            score = (1 + np.sign(other.rank - one.rank)) / 2
            wins[row, column] += score
            wins[column, row] += 1 - score
    theirs = choix.ilsr_pairwise_dense(wins) * 400 / log(10)
    assert Fit(Tally(results), "abcdefg").elo == pytest.approx(list(theirs), abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "seats", "games", "paired"),
    [(6, 2, 120, False), (8, 4, 56, False), (5, 2, 200, True), (5, 4, 120, True)],
)
def test_intervals_cover_the_truth_93_to_97_times_in_100(size, seats, games, paired):
    random, covered = Random(3), []
    while len(covered) < 1500:
        strengths = {f"bot{number}": random.gauss(0, 0.6) for number in range(size)}
        average = sum(strengths.values()) / size
        for row in standings(Tally(simulate(random, strengths, seats, games, paired=paired))).rows:
            low, high = row["elo_interval"]
            covered.append(low <= (strengths[row["name"]] - average) * ELO_PER_LOGIT <= high)
    assert 0.93 <= sum(covered) / len(covered) <= 0.97


@pytest.mark.parametrize(("names", "seats"), [("ab", 2), ("abcd", 4)])
def test_among_equals_a_lead_is_seldom_significant(names, seats):
    random, equal = Random(4), dict.fromkeys(names, 0)
    verdicts = [standings(Tally(simulate(random, equal, seats, 40))).verdict for _ in range(300)]
    assert sum(verdict["significant"] for verdict in verdicts) / 300 <= 0.07


def test_paired_deals_narrow_the_interval_when_the_cards_decide():
    results = simulate(Random(5), {"a": 0.2, "b": 0}, 2, 400, paired=True)
    widths = []
    for taken in (results, [result._replace(deal=None) for result in results]):
        low, high = standings(Tally(taken)).rows[0]["elo_interval"]
        widths.append(high - low)
    assert widths[0] < 0.75 * widths[1]


def test_two_bots_have_the_textbook_elo_and_interval():
    # 55% is a lead of 34.9 Elo, with a standard error of 11.0. Each bot has half of both.
    rows, verdict = standings(Tally(duel(450, 550)))
    assert [(row["name"], row["elo"], row["elo_interval"]) for row in rows] == [
        ("b", 17, [7, 28]),
        ("a", -17, [-28, -7]),
    ]
    assert (verdict["leader"], verdict["significant"]) == ("b", True)


def test_a_clean_sweep_stays_finite_and_those_with_no_games_come_last():
    rows, verdict = standings(Tally(duel(100, 0)), ["absent", "a", "b"])
    assert [(row["name"], row["elo"]) for row in rows] == [
        ("a", 461),
        ("b", -461),
        ("absent", None),
    ]
    low, high = rows[0]["elo_interval"]
    assert 200 < low < 286 < high  # 286 is the least that 100-0 allows, by the exact binomial
    assert verdict["significant"]


def test_a_long_chain_of_clean_sweeps_is_fitted():
    results = [game(**{f"b{n:02}": 1, f"b{n + 1:02}": 2}) for n in range(29)] * 200
    rows = standings(Tally(results)).rows
    assert [row["name"] for row in rows] == sorted(row["name"] for row in rows)
    assert all(row["elo_interval"][0] < row["elo"] < row["elo_interval"][1] for row in rows)


@pytest.mark.parametrize(
    ("results", "leader", "sentence"),
    [
        ([], None, "No game has been counted yet."),
        (duel(5, 5), None, "a and b are level."),
        ([game(a=1, b=1)] * 50, None, "a and b are level."),
        (duel(3, 0), "a", "a is ahead, but its lead over b could be luck."),
        (duel(55, 45), "a", "a is ahead, but its lead over b could be luck."),
        (
            [*duel(600, 400), game(b=1, late=2)],
            "a",
            "a is ahead, but its lead over late could be luck.",
        ),
    ],
)
def test_a_doubtful_lead_is_not_significant(results, leader, sentence):
    verdict = standings(Tally(results)).verdict
    assert verdict == {"leader": leader, "significant": False, "sentence": sentence}


@pytest.mark.parametrize("losses", [0, 1, 2, 5, 20])
def test_the_verdict_on_two_entrants_is_within_one_win_of_the_exact_sign_test(losses):
    def passes_sign_test(wins):
        tail = sum(comb(wins + losses, lost) for lost in range(losses + 1))
        return 2 * tail / 2 ** (wins + losses) < 0.05

    for wins in range(losses + 2, 60):
        is_significant = standings(Tally(duel(wins, losses))).verdict["significant"]
        assert passes_sign_test(wins - 1) <= is_significant <= passes_sign_test(wins + 1), wins


@pytest.mark.parametrize(("wins", "is_clear"), [(5, False), (10, True)])
def test_the_cross_table_of_two_entrants_agrees_with_the_verdict(wins, is_clear):
    tally = Tally(duel(wins, 0))
    rows, verdict = standings(tally)
    results = {"standings": rows, "verdict": verdict, "head_to_head": head_to_head(tally)}
    page = report_html({"game": "piou-piou", "players": 2, "games": wins, "seed": 1, **results})
    assert ("could be luck" not in page, '<td class="ahead"' in page) == (is_clear, is_clear)


def test_totals_include_games_that_were_not_counted_and_both_files_agree():
    crasher = SeatResult("=crash", 2, forfeited=True, timeouts=3, thinking_ms=1500, faults=7)
    results = [
        GameResult("one", (SeatResult("a", 1), crasher)),
        GameResult("two", (crasher._replace(rank=None), SeatResult("a", None)), "abandoned"),
    ]
    rows = standings(Tally(results)).rows
    assert games_csv(results).splitlines() == [
        "\ufeffgame,seat,name,result,rank,forfeited,timeouts,thinking_seconds,faults,not_counted",
        "one,0,a,win,1,0,0,0.0,0,",
        "one,1,'=crash,loss,2,1,3,1.5,7,",
        "two,0,'=crash,,,1,3,1.5,7,abandoned",
        "two,1,a,,,0,0,0.0,0,abandoned",
    ]
    _, last = csv.DictReader(io.StringIO(standings_csv(rows).removeprefix("\ufeff")))
    low, high = rows[1]["elo_interval"]
    assert list(last.values()) == f"2 '=crash 1 0 -95 {low} {high} 2 6 3.0 14 0".split()


def test_the_terminal_keeps_100_percent_for_always():
    tally = Tally(duel(599, 1))
    lines = standings_lines(*standings(tally), head_to_head(tally)[:1])
    assert lines[2].endswith(" 99% (99% to 100%)")


def test_the_terminal_does_not_call_an_old_servers_rating_elo():
    row = {"name": "ada", "rating": 30.14, "uncertainty": 7.81, "games": 2, "wins": 2}
    titles, cells = standings_lines([row], None)
    assert titles.split() == ["rank", "name", "rating", "games", "wins"]
    assert " 30.1 ± 7.8 " in cells
