"""Whatever the server's own rules write, with any ties and delays, the verifier accepts."""

from contextlib import suppress
from itertools import count
from random import Random

from domain.errors import RuleViolation
from domain.ladders import outcomes, progress
from domain.ladders.entering import entry_record, withdrawal_record
from domain.ladders.state import Ladder
from domain.ladders.terms import OPTIONAL_TERMS, opening_record
from domain.log.timestamps import add_millis
from roost.evidence.verifier.ladder.rules import Rerun


def random_terms(random, names):
    is_round_robin = random.random() < 0.2
    return OPTIONAL_TERMS | {
        "id": "a" * 24,
        "name": "Cup",
        "creator": "host",
        "game": "piou-piou",
        "players": random.choice([2, 2, 3, 4]),
        "games": 60,
        "move_seconds": 10,
        "concurrency": random.choice([1, 1, 2, 4]),
        "bots": random.choice([["random"], ["heuristic", "random"]]),
        "allowed": names if is_round_robin else None,
        "wait_for_player": random.random() < 0.5,
        "schedule": "round_robin" if is_round_robin else "open",
        "games_per_hour": random.choice([None, None, 3600, 20000]),
        "grace_seconds": 3,
    }


def run_ladder(random):
    """Have each record of a random ladder checked. Return the types of its records."""
    now, types = "2026-01-01T00:00:00.000Z", set()
    ids = (f"{number:024x}" for number in count())
    names = [f"p{number}" for number in range(random.randint(2, 6))]
    opened = opening_record(random_terms(random, names))
    ladder, rerun = Ladder(opened, now), Rerun(opened, now, has_evidence=True)

    def next_records(chance):
        if chance < 0.2:
            return [entry_record(ladder, random.choice(names), None, True, None)]
        if chance < 0.22 and (name := random.choice(names)) in ladder.entrants:
            return [withdrawal_record(ladder, name, "left")]
        if chance < 0.55 and ladder.playing:
            game = random.choice(list(ladder.playing))
            ranks = [1] + [2] * (len(ladder.playing[game].seats) - 1)
            rated = {"type": "rated", "game": game, "ranks": ranks, "left": [], "hash": "0" * 64}
            return [rated, *outcomes.benching_records(ladder, rated)]
        allowance = progress.Allowance(random.choice([0, 1, 9]), add_millis(now, 1200))
        return progress.next_records(ladder, now, random, lambda: next(ids), 32, allowance)

    for _ in range(150):
        now = add_millis(now, random.choice([1, 50, 500, 3000, 12000]))
        with suppress(RuleViolation):
            records = next_records(random.random())
            now = add_millis(now, random.choice([0, 2, 30, 1500]))  # it is written a little later
            for record in filter(None, records):
                rerun.apply(record, now)
                ladder.apply(record, now)
                types.add(record["type"])
            rerun.finish()
    return types


def test_random_honest_ladders_keep_the_rules():
    types = set().union(*(run_ladder(Random(seed)) for seed in range(100)))
    assert types >= {"entered", "withdrew", "started", "paired", "forfeited", "rated", "rested"}
