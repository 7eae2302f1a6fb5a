"""The analysis of whole games."""

from functools import cache
from itertools import islice
from statistics import fmean

import pytest

from benchmarks.evaluator import calibration, logs
from domain.analysis.luck import total_luck
from domain.analysis.report import analyse
from domain.games.registry import GAMES
from domain.table.creation import created_event
from domain.table.referee import Referee
from domain.table.results import share_of_win
from tests.bots.positions import NOW, TABLES, moments, opened


@cache
def analysed(game, *bots):
    return [(events, analyse(events)) for events in islice(logs(game, bots), 6)]


def mistakes(games, bot):
    return sum(
        seat["mistakes"]
        for events, analysis in games
        for seat, place in zip(analysis["seats"], events[0]["data"]["seats"], strict=True)
        if place["name"] == bot
    )


@pytest.mark.parametrize("table", [TABLES[0], TABLES[1], TABLES[4], TABLES[7]], ids=str)
def test_an_analysis_covers_every_event_and_move_and_ends_with_the_result(table):
    *_, (referee, _) = moments(*table)
    events, analysis = referee.events, analyse(referee.events)
    assert [row["seq"] for row in analysis["chances"]] == [event["seq"] for event in events[1:]]
    assert all(sum(row["seats"]) == pytest.approx(1, abs=1e-3) for row in analysis["chances"])
    shares = [share_of_win(referee.table.result, seat) for seat in range(table[1])]
    assert analysis["chances"][-1]["seats"] == pytest.approx(shares, abs=1e-4)
    chosen = [e for e in events if e["type"] == "moved" and e["data"]["by"] != "absence"]
    assert [(d["seq"] + 1, d["seat"]) for d in analysis["decisions"]] == [
        (event["seq"], event["data"]["seat"]) for event in chosen
    ]
    assert [seat["luck"] for seat in analysis["seats"]] == pytest.approx(
        total_luck(events), abs=1e-4
    )


@pytest.mark.parametrize("game", GAMES)
def test_only_a_cost_above_the_noise_is_a_mistake(game):
    games = analysed(game, "heuristic", "random")
    decisions = [decision for _, analysis in games for decision in analysis["decisions"]]
    noise = GAMES[game].evaluator.noise
    assert {d["mistake"] for d in decisions if 0 < d["cost"] <= noise} == {False}
    assert {d["mistake"] for d in decisions if d["cost"] > noise} == {True}
    assert all((d["move"] == d["best"]) == (d["cost"] == 0) for d in decisions)
    assert mistakes(games, "random") > mistakes(games, "heuristic")


def test_no_move_is_a_mistake_near_the_turn_limit():
    *_, (referee, _) = moments("piou-piou", 2, None, seed=1)
    costly = [d for d in analyse(referee.events)["decisions"] if d["cost"] > 0.05]
    assert referee.table.options["max_turns"] == 120
    assert {(d["turn"] <= 60, d["mistake"]) for d in costly} == {(True, True), (False, False)}


@pytest.mark.parametrize("game", GAMES)
def test_the_sentence_tells_of_the_loser(game):
    for events, analysis in analysed(game, "heuristic", "random"):
        for seat in analysis["seats"]:
            assert (seat["luck"] <= -0.1) == ("was unlucky: the cards cost" in seat["summary"])
            assert f"it {round(100 * abs(seat['luck']))} point" in seat["summary"]
            if events[-1]["data"]["winners"] == [1 - seat["seat"]]:
                told = analysis["summary"], analysis["summary_seat"]
                assert told == (seat["summary"], seat["seat"])


@pytest.mark.parametrize("game", GAMES)
def test_the_figures_add_up_and_the_rest_is_told_when_it_mattered_most(game):
    told = set()
    for _, analysis in analysed(game, "heuristic", "random"):
        first, *_, last = analysis["chances"]
        for seat, start, end in zip(analysis["seats"], first["seats"], last["seats"], strict=True):
            assert start + seat["luck"] - seat["cost"] + seat["rest"] == pytest.approx(
                end, abs=1e-3
            )
            mattered = abs(seat["rest"]) > max(abs(seat["luck"]), seat["cost"])
            assert ("; the others' moves and hidden cards" in seat["summary"]) == mattered
            told.add(mattered)
    assert told == {True, False}


def test_a_resignation_is_no_bad_luck():
    referee = opened("piou-piou", 2)
    before = total_luck(referee.events)
    referee.resign(0)
    analysis = analyse(referee.events)
    assert [row["seats"] for row in analysis["chances"][-2:]] == [[0, 1], [0, 1]]
    assert total_luck(referee.events) == before
    assert analysis["summary"].startswith("seat 0 left the game")


def test_a_game_that_never_started_has_nothing_to_judge():
    places, seed = [{"kind": "open", "name": None}] * 2, bytes(32)
    referee = Referee.for_new_game(
        created_event("g", GAMES["cluk-cluk"], places, {}, seed, NOW), seed
    )
    referee.cancel()
    analysis = analyse(referee.events)
    assert analysis["summary"] == "the game never started"
    assert analysis["chances"] == analysis["decisions"] == analysis["draws"] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_seats_that_are_given_70_percent_win_about_70_percent(game):
    groups = calibration(game, ("expert", "expert"), games=400)
    for given in (10, 30, 70, 90):
        assert groups[given][1] == pytest.approx(given / 100, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bot", "least", "most"),
    [
        ("piou-piou", "expert", 0.57, 1),
        ("cluk-cluk", "expert", 0.53, 1),
        ("piou-piou", "gentle", 0.28, 0.39),
        ("cluk-cluk", "gentle", 0.28, 0.39),
    ],
)
def test_how_often_a_bot_beats_heuristic(game, bot, least, most):
    wins = []
    for events in islice(logs(game, (bot, "heuristic")), 300):
        seat = [place["name"] for place in events[0]["data"]["seats"]].index(bot)
        wins.append(share_of_win(events[-1]["data"], seat) - total_luck(events)[seat])
    assert least < fmean(wins) < most
