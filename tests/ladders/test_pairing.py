"""Pairing and rating on the fold alone, where thousands of games cost nothing."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from domain.ladders.pairing import next_table
from domain.ladders.state import Ladder
from roost.evidence.standings.detail import detail


class Season:
    def __init__(self, names, **terms):
        opened = {
            "id": "l",
            "name": "l",
            "game": "cluk-cluk",
            "creator": "c",
            "move_seconds": 60,
            "players": 2,
            "games": 600,
            "concurrency": 8,
            "wait_for_player": False,
            "bots": [],
            "allowed": None,
            **terms,
        }
        self.ladder, self.random = Ladder(opened, ""), Random(1)
        self.tables = []
        for name in names:
            self.add(type="entered", name=name)

    def add(self, **record):
        self.ladder.apply(record, "")

    def pair(self, **mood):
        while seats := next_table(self.ladder, self.random, **mood):
            self.add(type="paired", game=str(len(self.tables)), seats=seats)
            self.tables.append(seats)

    def end(self, game, luck=lambda name: 0):
        merits = [luck(name) for name in self.ladder.playing[game].seats]
        ranks = [1 + sum(other > merit for other in merits) for merit in merits]
        self.add(type="rated", game=game, ranks=ranks, left=[])

    def run(self, luck=lambda name: 0, check=lambda: None, stuck=None):
        """Games end one at a time, in any order; those of `stuck` never do."""
        while True:
            self.pair()
            check()
            games = [key for key, game in self.ladder.playing.items() if stuck not in game.seats]
            if not games:
                return self
            self.end(self.random.choice(games), luck)

    def meetings(self):
        return Counter(pair for seats in self.tables for pair in combinations(sorted(seats), 2))


SIZES = [(2, 2, 8), (3, 2, 8), (4, 2, 1), (10, 2, 2), (4, 4, 8), (5, 3, 1), (7, 4, 3), (8, 6, 8)]


@pytest.mark.parametrize(("entrants", "players", "concurrency"), SIZES)
def test_a_season_is_exact_even_and_within_its_concurrency(entrants, players, concurrency):
    names = "abcdefghij"[:entrants]
    season = Season(names, players=players, concurrency=concurrency)
    most = []

    def check():
        playing = season.ladder.playing.values()
        most.append(max(Counter(n for game in playing for n in game.seats).values(), default=0))

    season.run(check=check)
    assert (len(season.tables), season.ladder.status) == (600, "finished")
    assert concurrency * 3 / 4 <= max(most) <= concurrency
    assert all(len(set(seats)) == players for seats in season.tables)
    meetings = season.meetings()
    assert set(meetings) == set(combinations(names, 2))
    assert max(meetings.values()) <= 1.2 * min(meetings.values())
    for name in names:
        seats = Counter(table.index(name) for table in season.tables if name in table)
        assert len(seats) == players
        assert max(seats.values()) - min(seats.values()) <= entrants


def test_each_of_a_pair_goes_first_against_the_other_equally_often():
    orders = Counter(map(tuple, Season("abcde").run().tables))
    assert all(abs(games - orders[second, first]) <= 1 for (first, second), games in orders.items())


@pytest.mark.parametrize("players", [2, 3])
def test_house_bots_keep_the_pace_of_a_player(players):
    season = Season("a", bots=["x", "y", "z"], players=players).run(stuck="a")
    season.pair(impatient=True)
    assert sum("a" in seats for seats in season.tables) == 8
    assert len(season.tables) < 25


def test_impatient_players_go_on_without_a_slow_one():
    season = Season("abc", concurrency=2).run(stuck="c")
    waited = season.meetings()["a", "b"]
    season.pair(impatient=True)
    assert season.meetings()["a", "b"] == waited + 1


def test_a_newcomer_gets_the_next_games():
    season = Season("abc", games=60).run()
    season.ladder.status, season.ladder.terms["games"] = "running", 90
    season.add(type="entered", name="d")
    assert all("d" in seats for seats in season.run().tables[60:])


@pytest.mark.parametrize("players", [2, 4])
def test_ratings_put_entrants_in_the_order_of_their_skill(players):
    skill, random = {"a": 0, "b": 0.6, "c": 1.2, "d": 1.8}, Random(2)
    season = Season(skill, players=players).run(lambda name: random.gauss(skill[name], 1))
    shown = detail(season.ladder)
    assert [row["name"] for row in shown["standings"]] == ["d", "c", "b", "a"]
    assert all(0 < row["uncertainty"] < 25 / 3 / 2 for row in shown["standings"])
    assert shown["history"][-1]["games_played"] == 600
    assert 100 <= len(shown["history"]) <= 200


def test_a_shared_win_is_a_fraction_and_moves_no_equal_rating():
    shown = detail(Season("abc", players=3, games=4).run().ladder)
    assert {(row["rating"], row["wins"]) for row in shown["standings"]} == {(25, 1.333333)}
    assert {pair["score"] for pair in shown["head_to_head"]} == {0.5}


def test_head_to_head_has_wilson_intervals():
    shown = detail(Season("ab", games=10).run(lambda name: name == "a").ladder)
    assert shown["head_to_head"] == [
        {"name": "a", "opponent": "b", "games": 10, "score": 1, "low": 0.7225, "high": 1},
        {"name": "b", "opponent": "a", "games": 10, "score": 0, "low": 0, "high": 0.2775},
    ]
