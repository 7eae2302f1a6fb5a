"""The specification has every field of a ladder's log, and is enough to compute standings."""

import json
import re
from collections import defaultdict
from random import Random

import pytest

from domain.ladders.figures import seat_figures
from domain.ladders.records import BESIDE_THE_LOG, Record, SeatFigures, TermChanges
from domain.ladders.results import GameResult, SeatResult
from domain.ladders.terms import OPTIONAL_TERMS
from domain.log.schema import by_type, fields_of
from roost.evidence.standings.ranking import standings
from roost.evidence.standings.tally import Tally
from tests.audit.forging import GOLDEN, golden
from tests.ladders import standings_reference as reference
from tests.ladders.hosting import HOUSE, games_of, host, resign, wait
from tests.support import manual
from tests.support.api import ok

PAGE = manual.page("ladder-log.md")


def table(heading):
    """Return the cells of a section's table, without their backticks."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0].replace("`", "")
    lines = re.findall(r"^\|(.*)\|$", section, re.MULTILINE)[2:]
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def declared(shape):
    names = fields_of(shape).keys() - {"type", *BESIDE_THE_LOG}
    return {name if name in shape.__required_keys__ else f"{name}?" for name in names}


def test_the_page_has_exactly_the_records_and_their_fields():
    listed, kind = defaultdict(set), None
    for first, field, _ in table("Records"):
        kind = first or kind
        listed[kind] |= {field} - {""}
    terms = {field for field, *_ in table("Terms")}
    listed["opened"] |= terms

    assert listed == {kind: declared(shape) for kind, shape in by_type(Record).items()}
    assert {field.rstrip("?") for field in terms} == fields_of(TermChanges).keys()
    assert {field for field, _ in table("Figures")} == declared(SeatFigures)


def test_the_page_gives_each_changeable_term_its_default():
    listed = {field[:-1]: json.loads(default) for field, _, default in table("Terms") if default}
    assert listed == {
        n: value for n, value in OPTIONAL_TERMS.items() if n in fields_of(TermChanges)
    }


def test_the_page_gives_the_figures_of_every_golden_game():
    kinds = set()
    for path in GOLDEN.glob("*.json"):
        events = golden(path.stem)["events"]
        seats = len(events[0]["data"]["seats"])
        expected = [{**seat, "faults": 0} for seat in reference.figures(events, seats)]
        assert seat_figures(events, [0] * seats) == expected
        kinds |= {event["data"].get("by", event["type"]) for event in events}
    assert kinds >= {"extended", "timeout", "absence", "player"}


def compare(world, ladder):
    """Compare a ladder's page with what the docs make of its log. Return the log."""
    shown, records = world.spectator.see(ladder), world.spectator.events(ladder)
    games, totals = reference.results(records)
    rows, leader, significant = reference.ranking([[game] for game in games])
    for row in rows:
        own = totals[row["name"]]
        row |= {name: own[name] for name in ("forfeits", "timeouts", "faults")}
        row["thinking_seconds"] = own["thinking_ms"] / 1000
    rated = [row for row in shown["standings"] if row["elo"] is not None]
    assert [{name: row[name] for name in rows[0]} for row in rated] == rows
    assert (shown["verdict"]["leader"], shown["verdict"]["significant"]) == (leader, significant)
    assert shown["head_to_head"] == list(reference.head_to_head(games))
    return records


def test_the_page_gives_the_standings_of_two_house_bots(world):
    ladder = host(world, bots=HOUSE, games=12)
    wait(world, 1)
    assert [record["type"] for record in compare(world, ladder)].count("rated") == 12


def test_the_page_gives_the_standings_with_versions_timeouts_and_a_voided_game(world):
    creator, ada, bob = world.player(), world.player(), world.player()
    ladder = host(world, ada, bob, by=creator, concurrency=1, move_seconds=10)
    for version in ("v1", "v1", "v2", "v2"):
        for player in (ada, bob):
            ok(player.post(f"{ladder}/entries", {"version": version}))
        world.work()
        game = games_of(ada)[0]
        first = ada if ada.see(game)["legal"] else bob
        wait(world, 11)
        resign(first, game)
    world.work()
    dispute = ok(bob.post(f"{game}/disputes", {"reason": "No."}), 201)["id"]
    ok(creator.post(f"{ladder}/rulings", {"dispute": dispute, "status": "upheld", "ruling": "So."}))
    world.work()

    records = compare(world, ladder)

    assert "dispute_upheld" in [record.get("reason") for record in records]
    assert any(seat["timeouts"] for record in records for seat in record.get("figures", []))


@pytest.mark.parametrize("seats", [3, 4])
def test_the_page_gives_the_standings_of_a_round_robin_with_ties_and_absences(world, seats):
    players = [world.player() for _ in range(3)]
    terms = {"game": "cluk-cluk", "schedule": "round_robin", "games": 20, "grace_seconds": 0}
    allowed = [player.name for player in players]
    ladder = host(world, *players, players=seats, bots=HOUSE, allowed=allowed, **terms)
    world.work()
    for player in players:
        ok(player.http.delete(f"{ladder}/entries", headers=player.headers()))
    for _ in range(3):
        for player in players:
            for game in games_of(player):
                player.send(game, {"type": "resign"})
        wait(world, 1)

    records = compare(world, ladder)

    games, _ = reference.results(records)
    assert any(len(set(ranks.values())) < seats for ranks in games)
    assert {"paired", "forfeited"} <= {record["type"] for record in records if "fixture" in record}
    assert any(record.get("left") for record in records)


@pytest.mark.parametrize("games_a_deal", [1, 3])
def test_the_page_gives_the_ranking_of_random_results(games_a_deal):
    random, verdicts = Random(games_a_deal), set()
    for _ in range(100):
        size, deals = random.randint(2, 6), []
        seats = random.randint(2, size)
        for _ in range(random.randint(1, 30)):
            rows = random.sample(range(size), seats)
            deals.append([random_ranks(random, rows) for _ in range(games_a_deal)])
        rows, verdict = standings(
            Tally(
                GameResult("", tuple(SeatResult(*seat) for seat in ranks.items()), deal=number)
                for number, deal in enumerate(deals)
                for ranks in deal
            )
        )
        expected, leader, significant = reference.ranking(deals)
        assert [{name: row[name] for name in expected[0]} for row in rows] == expected
        assert (verdict["leader"], verdict["significant"]) == (leader, significant)
        verdicts.add(significant)
    assert verdicts == {True, False}


def random_ranks(random, rows):
    points = {f"bot {row}": row + random.randint(0, 4) for row in rows}
    return {name: 1 + sum(p > own for p in points.values()) for name, own in points.items()}
