"""Honest ladders are altered at random, record by record, and signed again.

Each change must be caught, by a problem or a new caution, or be one that docs/spec/trust.md
lists as the server's word.
"""

import copy
import json
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from domain.log.timestamps import add_millis
from roost.cli.ladder.downloading import download_ladder
from tests.audit.ladder_vectors import read_folder, signed_anew
from tests.audit.test_ladder_vectors import save
from tests.ladders.hosting import wait
from tests.lying.harness import Operator
from tests.lying.ladders import verify
from tests.support import manual

MANUAL = manual.page("trust.md")
CHANGES = 500


def servers_word():
    """Return the manual's table: for each kind of record, the fields that nothing can check.

    `*` stands for every kind, or for the record's being there at all, and `last` for the log's end.
    """
    table = MANUAL.partition("## What rests on the server's word")[2].partition("\n## ")[0]
    rows = (line.split("|")[1:4] for line in table.splitlines() if line.startswith("| `"))
    return [
        (re.findall("`(.+?)`", kinds), re.findall("`(.+?)`", fields), "unsigned" in when)
        for kinds, fields, when in rows
    ]


def play(world, players, ladder, rounds):
    """In each round everybody joins, and one player of each game under way resigns."""
    for number in range(rounds):
        wait(world, 5)
        for player in players:
            player.me()
        for game in world.spectator.see(f"/v1/ladders/{ladder}")["playing"]:
            shown = world.spectator.see(f"/v1/games/{game}")
            seated = [
                it for it in players if it.me()["name"] in [seat["name"] for seat in shown["seats"]]
            ]
            for player in seated[number % 2 :] + seated[: number % 2]:
                if (
                    player.game(game)["status"] == "running"
                    and player is not seated[~number % 2 % len(seated)]
                ):
                    player.resign(game)
    world.work()


def open_ladder(operator, host, ada, bob, cy):
    terms = {"games": 6, "concurrency": 1, "move_seconds": 30}
    ladder = host.create_ladder("Open", "piou-piou", 2, **terms)["id"]
    for player in (ada, bob, cy):
        player.enter_ladder(ladder)
    play(operator.world, [ada, bob, cy], ladder, 2)
    game = operator.world.spectator.events(f"/v1/ladders/{ladder}")[4]
    filer = {"ada": ada, "bob": bob, "cy": cy}[game["seats"][0]]
    host.rule_on_dispute(ladder, filer.dispute(game["game"], "Hm.")["id"], "upheld", "Yes.")
    cy.leave_ladder(ladder)
    host.edit_ladder(ladder, allowed=["ada", "bob"])
    ada.enter_ladder(ladder, version="v2")
    play(operator.world, [ada, bob, cy], ladder, 2)
    for _ in range(4):
        wait(operator.world, 31)
    host.stop_ladder(ladder)
    return ladder


def round_robin(operator, host, ada, bob, cy, **terms):
    terms |= {"schedule": "round_robin", "allowed": ["ada", "bob", "cy"], "concurrency": 1}
    ladder = host.create_ladder("Final", "piou-piou", 2, games=6, grace_seconds=20, **terms)["id"]
    for player in (ada, bob, cy):
        player.enter_ladder(ladder)
    play(operator.world, [ada, bob, cy], ladder, 2)
    cy.leave_ladder(ladder)
    play(operator.world, [ada, bob, cy], ladder, 8)
    return ladder


def signed_round_robin(*arguments):
    return round_robin(*arguments, signed_entries=True)


def other_value(random, value, field, records):
    """Return a value that a liar might try: mostly one that the field has in another record."""
    seen = [it[field] for it in records if field in it and it[field] != value]
    if field.endswith("at") and value:
        return add_millis(value, random.choice([-3_600_000, -30_000, 1, 30_000]))
    match value:
        case bool():
            return not value
        case int():
            return value + random.choice([-1, 1, 5])
        case [_, _, *_] if random.random() < 0.5:
            return random.choice([value[::-1], value[1:], [value[0]] * len(value)])
        case dict():
            return value | random.choice([{"games": 7}, {"move_seconds": 5}, {"paused": True}])
    return random.choice(seen or ["ada", "cy", "tmp", "left", "removed", [], [0], None])


def _cut(records):
    records.pop()
    return "*", "last"


def cautions_in(report):
    return Counter((it["kind"], it["game"]) for it in report["cautions"])


def alter(random, records):
    """Change a log in place. Return the kind of record that was changed, and the field or `*`."""
    place = random.randrange(len(records))
    record, how = records[place], random.random()
    if how < 0.5:
        field = random.choice(sorted(record.keys() - {"seq"}))
        record[field] = other_value(random, record[field], field, records)
        return (record["type"], field)
    if how < 0.6:
        field = random.choice(["listed_as", "version", "joins", "unplayed", "hash", "figures"])
        if record.pop(field, None) is None:
            record[field] = (
                True if field in ("joins", "unplayed") else random.choice(["ada", "bob"])
            )
        return (record["type"], field)
    if how < 0.7:
        return (records.pop(place)["type"], "*") if place < len(records) - 1 else _cut(records)
    if how < 0.8 and place:
        records[place - 1 : place + 1] = record, records[place - 1]
        return ("*", "seq")
    name = random.choice(["ada", "bob", "cy", "tmp"])
    made_up = [
        {"type": "withdrew", "name": name, "reason": random.choice(["left", "benched", "removed"])},
        {"type": "entered", "name": name, "joins": True},
        {
            "type": "entered",
            "name": name,
            "listed_as": random.choice(["ada", "bob"]),
            "joins": True,
        },
        {"type": "changed", "terms": random.choice([{"games": 2}, {"concurrency": 2}])},
        {"type": "rested", "until": record["at"]},
        *({"type": kind} for kind in ("started", "ended", "stopped")),
    ]
    new = copy.deepcopy(random.choice(records if how < 0.87 else made_up)) | {"at": record["at"]}
    records.insert(place + 1, new)
    return (new["type"], "*")


@pytest.mark.slow
@pytest.mark.parametrize("is_signed", [True, False], ids=["with evidence", "without"])
@pytest.mark.parametrize("make", [open_ladder, round_robin, signed_round_robin])
def test_each_change_is_caught_or_is_listed(real_world, tmp_path, make, is_signed):
    operator, random = Operator(real_world, tmp_path), Random(1)
    players = [operator.player(name) for name in ("host", "ada", "bob", "cy")]
    download_ladder(players[0], make(operator, *players), folder := tmp_path / "ladder")
    (folder / "history.jsonl").unlink()
    honest = read_folder(folder)
    beside = {line.pop("seq"): line for line in honest.pop("evidence.jsonl")}
    is_signed = is_signed or make is signed_round_robin
    logged = [it | beside.get(it["seq"], {}) if is_signed else it for it in honest["events.jsonl"]]

    def verdict_on(records):
        evidence = [
            {"seq": seq, name: record.pop(name)}
            for seq, record in enumerate(records, 1)
            for name in ("statement", "proofs")
            if name in record
        ]
        files = {"events.jsonl": records, "ladder.json": honest["ladder.json"]}
        for with_standings in (False, True):
            with suppress(Exception):  # standings can be computed only from a log that folds
                signed_anew(files, operator.signer, with_standings=with_standings)
        (folder / "evidence.jsonl").unlink(missing_ok=True)
        save(folder, files | ({"evidence.jsonl": evidence} if evidence else {}))
        status, text = verify("--ladder", folder, "--json")
        return status, text if status else json.loads(text)

    status, report = verdict_on(copy.deepcopy(logged))
    assert status == 0, report
    unlisted, caught, table = set(), 0, servers_word()
    for _ in range(CHANGES):
        kind, field = alter(random, records := copy.deepcopy(logged))
        if records == logged:
            continue
        status, altered = verdict_on(records)
        is_caught = bool(status or cautions_in(altered) - cautions_in(report))
        caught += is_caught
        is_listed = any(
            {kind, "*"} & set(kinds) and field in fields and not (if_unsigned and is_signed)
            for kinds, fields, if_unsigned in table
        )
        if not (is_caught or is_listed):
            unlisted.add((kind, field))
        if not is_caught and field not in ("*", "last", "version", "name"):
            rows = [
                [(it["name"], it["games"], it["wins"]) for it in each["standings"]]
                for each in (report, altered)
            ]
            assert sorted(rows[0]) == sorted(rows[1]), (kind, field)
    assert not unlisted, sorted(unlisted)
    assert caught > CHANGES / 2
