"""Makes the files in tests/ladder_vectors: `python -m tests.audit.ladder_vectors`.

Each is an honest download, altered by someone who has the signing key. Seeds are random, so a new
run changes every file.
"""

import copy
import json
import tempfile
from pathlib import Path

from domain.ladders.state import Ladder
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.checkpoints import signed_checkpoint
from roost.evidence.protocol.merkle import MerkleTree
from roost.evidence.protocol.signatures import Signer
from roost.evidence.standings.detail import detail
from service.storage.redis.servers import server_at
from service.storage.redis.store_format import check_format
from tests.ladders.hosting import wait
from tests.lying.harness import Operator
from tests.lying.ladders import Contest
from tests.support.processes import RedisServer
from tests.support.world import World

FOLDER = Path(__file__).parents[1] / "ladder_vectors"
PRIVATE_KEY = bytes(range(32, 64))
SIGNER = Signer(PRIVATE_KEY)


def read_folder(folder):
    def value(path):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".jsonl":
            return list(map(json.loads, text.splitlines()))
        return json.loads(text) if path.suffix == ".json" else text

    paths = sorted(path for path in folder.rglob("*.*") if path.name != "history.jsonl")
    return {path.relative_to(folder).as_posix(): value(path) for path in paths}


def signed_anew(files, signer=SIGNER, *, with_standings=True):
    """Number the records, and make the checkpoint and the standings fit them."""
    records, tree = files["events.jsonl"], MerkleTree()
    for seq, record in enumerate(records, 1):
        record["seq"] = seq
        tree.append(canonical(record))
    root = tree.root(tree.size)
    opened = records[0]
    version = 2 if opened.get("log_version") == 2 else 1
    files["checkpoint.txt"] = signed_checkpoint(signer, opened["id"], tree.size, root, version)
    if with_standings:
        ladder = Ladder(records[0], records[0]["at"])
        for record in records[1:]:
            ladder.apply(record, record["at"])
        files["ladder.json"] = detail(ladder)


def altered(honest, kept):
    """Yield (name, files, kept, rule, game). The log is: opened, 2 entries, 2 games."""
    first, second = (honest["events.jsonl"][n]["game"] for n in (3, 5))

    def fresh():
        files = copy.deepcopy(honest)
        return files, files["events.jsonl"]

    yield "all-joined", honest, kept, None, None

    files, records = fresh()
    records[1]["at"] = records[0]["at"].replace("Z", "")[:-1] + "9Z"
    yield "record-changed", files, [], 1, None

    files, _ = fresh()
    signed_anew(files, Signer(bytes(32)))
    yield "signed-by-a-stranger", files, [], 1, None

    files, _ = fresh()
    del files["checkpoint.txt"]
    yield "checkpoint-withheld", files, [], 1, None

    files, records = fresh()
    del records[3:5], files[f"games/{first}.json"], files[f"games/{first}.evidence.json"]
    records.append({"type": "stopped", "at": records[-1]["at"]})
    signed_anew(files)
    yield "game-left-out-unseen", files, [], None, None
    yield "game-left-out-after-a-checkpoint", files, [k for k in kept if "game" not in k], 2, None
    yield "game-left-out-after-a-join", files, [k for k in kept if "game" in k], 7, first

    files, records = fresh()
    records.append(dict(records[-1]))
    signed_anew(files, with_standings=False)
    yield "rated-twice", files, [], 3, second

    files, records = fresh()
    records[4:] = [{**records[3]}]
    signed_anew(files, with_standings=False)
    yield "paired-twice", files, [], 3, first

    files, records = fresh()
    records[0]["games"] = 1
    del records[4]
    signed_anew(files)
    yield "never-rated-and-played-again", files, [], 3, second

    files, records = fresh()
    voided = {"type": "voided", "game": first, "reason": "dispute_upheld", "left": []}
    records.append({**voided, "hash": records[4]["hash"], "at": records[-1]["at"]})
    signed_anew(files)
    yield "voided-with-no-ruling", files, [], 3, first

    for name, suffix, rule in (("replay-missing", "", 4), ("evidence-withheld", ".evidence", 5)):
        files, _ = fresh()
        del files[f"games/{first}{suffix}.json"]
        yield name, files, [], rule, first

    files, _ = fresh()
    for suffix in (".json", ".evidence.json"):
        files[f"games/{first}{suffix}"] = files[f"games/{second}{suffix}"]
    yield "replay-of-another-game", files, [], 5, first

    for name, number, changes in (
        ("another-hash", 4, {"hash": "0" * 64}),
        ("ranks-swapped", 4, {"ranks": honest["events.jsonl"][4]["ranks"][::-1]}),
        ("another-clock", 0, {"move_seconds": 5}),
    ):
        files, records = fresh()
        records[number].update(changes)
        signed_anew(files)
        yield name, files, [], 6, first

    files, records = fresh()
    for number in (3, 5):
        records[number]["seats"].reverse()
    signed_anew(files)
    yield "seats-swapped", files, [], 6, first

    files, records = fresh()
    del records[1]["joins"]
    signed_anew(files)
    yield "entropy-for-a-seated-entrant", files, [], 6, first

    files, _ = fresh()
    files["ladder.json"]["standings"][0]["wins"] += 1
    yield "standings-changed", files, [], 8, None


def with_signed_entries(honest, receipts):
    """Yield as `altered` does, for such a log with `signed_entries`."""
    first = honest["events.jsonl"][3]["game"]

    def fresh():
        files = copy.deepcopy(honest)
        return files, files["events.jsonl"], files["evidence.jsonl"]

    yield "signed-entries", honest, receipts, None, None

    files, _, evidence = fresh()
    del evidence[0]
    yield "entry-not-signed", files, [], 3, None

    files, records, _ = fresh()
    records[0]["grace_seconds"] = 0
    signed_anew(files)
    yield "entry-signed-on-other-terms", files, [], 3, None

    files, records, _ = fresh()
    records.append({"type": "withdrew", "name": "ada", "reason": "left", "at": records[-1]["at"]})
    signed_anew(files)
    yield "withdrawal-not-signed", files, [], 3, None

    for name, changed in (
        ("proof-of-another-seat", lambda it: it[::-1]),
        ("proof-withheld", lambda it: [None, it[1]]),
    ):
        files, _, evidence = fresh()
        evidence[2]["proofs"] = changed(evidence[2]["proofs"])
        yield name, files, [], 9, first

    files, _, evidence = fresh()
    statement = {k: v for k, v in evidence[0]["statement"].items() if k != "signature"}
    evidence[0]["statement"] = SIGNER.sign("entry", statement)
    yield "entry-by-another-key", files, [], 9, first


def signed_cases(operator, ada, bob):
    contest = Contest(operator, ada, bob, signed_entries=True)
    contest.play(loser=bob)
    contest.play(loser=ada)
    kept = map(json.loads, ada.ladder_file(contest.id).read_text().splitlines())
    receipts = [line for line in kept if "entry" in line]
    yield from with_signed_entries(read_folder(contest.download("signed")), receipts)


def cases(operator):
    ada, bob = operator.player("ada"), operator.player("bob")
    contest = Contest(operator, ada, bob)
    contest.play(loser=bob)
    contest.play(loser=ada)
    honest = read_folder(contest.download("honest"))
    del honest["evidence.jsonl"]  # as release 1.1 has it
    ada.check_ladder(contest.id)
    kept = list(map(json.loads, ada.ladder_file(contest.id).read_text().splitlines()))
    kept = [line for line in kept if "entry" not in line]
    kept.append({"checkpoint": _checkpoint_at(honest, 5)})
    yield from altered(honest, kept)
    yield from signed_cases(operator, ada, bob)

    contest = Contest(operator, ada, bob, games=1)
    bob.game(contest.next_game())
    wait(operator.world, 61)
    yield "never-joined", read_folder(contest.download("absent")), [], None, None

    contest = Contest(operator, ada, bob, games=1)
    operator.append(game := contest.next_game(), lambda referee: referee.cancel())
    contest.ada.stop_ladder(contest.id)
    yield "cancelled-early", read_folder(contest.download("early")), [], 6, game


def _checkpoint_at(files, size):
    shorter = {"events.jsonl": copy.deepcopy(files["events.jsonl"][:size])}
    signed_anew(shorter)
    return shorter["checkpoint.txt"]


def write_all(folder, db):
    check_format(db)
    (key_file := folder / "signing.key").write_text(PRIVATE_KEY.hex())
    key_file.chmod(0o600)
    world = World(db, key_file)
    FOLDER.mkdir(exist_ok=True)
    for name, files, kept, rule, game in cases(Operator(world, folder)):
        expected = {"sound": False, "rule": rule, "game": game} if rule else {"sound": True}
        vector = {"expected": expected, "keys": [SIGNER.key], "kept": kept, "files": files}
        (FOLDER / f"{name}.json").write_text(json.dumps(vector) + "\n")
    world.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, RedisServer(Path(scratch)) as redis:
        write_all(Path(scratch), server_at(redis.url))
