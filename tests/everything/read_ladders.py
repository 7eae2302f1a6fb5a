"""Reads a ladder in every way, and verifies it as `roost verify --ladder` does."""

import csv
from base64 import b64encode

import orjson

from domain.ladders.spreadsheets import standings_csv
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.merkle import MerkleTree
from tests.everything import expected
from tests.everything.adapter import fresh_games_csv, ladder_problems

_LADDER = "GET /v1/ladders/{id}"


def page(run, viewer, ladder, **how):
    if (answer := run.read(viewer, _LADDER, ladder.id, **how)).ok:
        run.expect(answer.json["seq"] == ladder.seq, "a ladder's page is out of date")


def past_page(run, viewer, ladder, **how):
    records = run.model.records[ladder.id]
    then = run.dice.choice(records)["at"]
    if (answer := run.read(viewer, _LADDER, ladder.id, **how, as_of=then)).ok:
        seq = max(record["seq"] for record in records if record["at"] <= then)
        run.expect(answer.json["seq"] == seq, "a ladder as of a time is of another time")


def standings(run, viewer, ladder, **how):
    if (answer := run.read(viewer, f"{_LADDER}/standings.csv", ladder.id, **how)).ok:
        rows = expected.ladder_page(run.model, ladder.id)["standings"]
        wanted = standings_csv(rows, ladder=True)
        if viewer == ladder.terms["creator"] and ladder.terms["invitations"] and rows:
            ids = [it["student_id"] for it in csv.DictReader(answer.text.splitlines())]
            rows = [{**row, "student_id": it} for row, it in zip(rows, ids, strict=True)]
            wanted = standings_csv(rows, ladder=True, more=["student_id"])
        run.expect(answer.text == wanted, "standings.csv is wrong", f"{answer.text}\n{wanted}")


def games(run, viewer, ladder, **how):
    model = run.model
    if (answer := run.read(viewer, f"{_LADDER}/games.csv", ladder.id, **how)).ok:
        rows = expected.row_names(model, ladder)
        wanted = fresh_games_csv(ladder, lambda it: not model.is_hidden_from(viewer, it), rows.get)
        run.expect(answer.text == wanted, "games.csv is wrong", f"{answer.text}\n{wanted}")


def events(run, viewer, ladder, **how):
    if (answer := run.read(viewer, f"{_LADDER}/events", ladder.id, **how)).ok:
        is_right = answer.json["events"] == run.model.records[ladder.id][:500]
        run.expect(is_right, "a ladder's /events differs from its log")


def evidence(run, viewer, ladder, **how):
    if (answer := run.read(viewer, f"{_LADDER}/evidence", ladder.id, **how)).ok:
        wanted = [it for it in run.model.evidence.get(ladder.id, []) if it["seq"] <= 500]
        run.expect(answer.json["evidence"] == wanted, "a ladder's /evidence differs from the store")


def rulings(run, viewer, ladder, **how):
    if (answer := run.read(viewer, f"{_LADDER}/rulings", ladder.id, **how)).ok:
        found = [ruling["dispute"] for ruling in answer.json["rulings"]]
        wanted = [
            dispute
            for dispute, (record, _) in ladder.rulings.items()
            if not run.model.is_hidden_from(viewer, record["game"])
        ]
        run.expect(found == wanted, "a ladder lists the wrong rulings", f"{found}, not {wanted}")


def disputes(run, viewer, ladder, **how):
    if viewer is None:
        return
    answer = run.read(viewer, f"{_LADDER}/disputes", ladder.id, **how)
    is_host = viewer == ladder.terms["creator"]
    run.expect(answer.ok == is_host, "a ladder's disputes are open to the wrong players")
    if answer.ok and answer.json["next"] is None:
        own = [game for game in run.model.games.values() if game.ladder == ladder.id]
        found = sorted(dispute["id"] for dispute in answer.json["disputes"])
        wanted = sorted(dispute for game in own for dispute in game.disputes)
        run.expect(found == wanted, "a ladder lists the wrong disputes", found)


def proofs(run, viewer, ladder, **how):
    tree, size = MerkleTree(), ladder.seq
    for record in run.model.records[ladder.id]:
        tree.append(canonical(record))
    seq = run.dice.randint(1, size)
    for path, query, hashes in (
        ("inclusion", {"seq": seq}, tree.inclusion_proof(seq - 1, size)),
        ("consistency", {"old": seq}, tree.consistency_proof(seq, size)),
        ("consistency", {"old": 0}, []),
    ):
        if (answer := run.read(viewer, f"{_LADDER}/{path}", ladder.id, **how, **query)).ok:
            wanted = {"size": size, "hashes": [b64encode(each).decode() for each in hashes]}
            run.same(answer.json, wanted, f"a proof of {path}")
    if (answer := run.read(viewer, f"{_LADDER}/checkpoint/keys", ladder.id, **how)).ok:
        run.expect(ladder.id in answer.text, "a checkpoint's keys are not for its ladder")


WAYS = (page, past_page, standings, games, events, evidence, rulings, disputes, proofs)


def verify(run, ladder):
    """Download a ladder as someone who may see all of it, if anyone may, and verify it."""
    model = run.model
    own = [game for game in model.games.values() if game.ladder == ladder.id]
    viewers = [
        viewer
        for viewer in (None, *model.free_players())
        if all(model.may_open(viewer, it.id) for it in (ladder, *own))
    ]
    if not viewers:
        return
    viewer, folder = run.dice.choice(viewers), run.folder / f"ladder-{next(run.numbers)}"
    (folder / "games").mkdir(parents=True)

    def save(name, route, subject, **query):
        (folder / name).write_bytes(run.read(viewer, route, subject, **query).content)

    save("ladder.json", _LADDER, ladder.id)
    save("checkpoint.txt", f"{_LADDER}/checkpoint", ladder.id, log_version=2)
    save("keys.json", "GET /v1/keys", None)
    for part in ("events", "evidence"):
        if lines := run.read(viewer, f"{_LADDER}/{part}", ladder.id, limit=1000).json[part]:
            (folder / f"{part}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, lines)))
    for game in own:
        if game.table.result:
            save(f"games/{game.id}.json", "GET /v1/games/{id}/replay", game.id)
            save(f"games/{game.id}.evidence.json", "GET /v1/games/{id}/evidence", game.id)
    problems = ladder_problems(folder)
    run.findings.reached["a verified ladder"] += 1
    run.expect(not problems, "a ladder does not verify", f"{ladder.id}: {problems}")
