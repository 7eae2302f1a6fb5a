"""Golden replays, and ways to spoil them."""

import copy
import json
from pathlib import Path

from domain.log.chain import event_hash
from roost.evidence.protocol.hashes import NO_HASH
from roost.evidence.protocol.signatures import Signer

GOLDEN = Path(__file__).parents[1] / "golden"
LIMIT = 16 << 20

HOUSE = Signer(bytes(range(32, 64)))
"""The key of the golden replays and of the test vectors."""
STRANGER = Signer(bytes(32))


def golden_bytes(name):
    return (GOLDEN / f"{name}.json").read_bytes()


def golden(name):
    return json.loads(golden_bytes(name))


def seed_of(events):
    return bytes.fromhex(events[-1]["data"]["seed"])


def first(events, kind, **fields):
    return next(e for e in events if e["type"] == kind and e["data"].items() >= fields.items())


def rechained(events, seed=None):
    """As the operator could, who has the seed: numbers and hashes are made to fit again."""
    seed, previous, log = seed or seed_of(events), NO_HASH, []
    for seq, event in enumerate(events, 1):
        previous = event_hash(seed, previous, seq, event["type"], event["at"], event["data"])
        log.append({**event, "seq": seq, "hash": previous})
    return log


def signed(replay, signer=HOUSE, **changes):
    body = {name: value for name, value in replay.items() if name != "signature"}
    return signer.sign("replay", {**body, **changes})


def receipt_for(replay, seq, signer=HOUSE):
    return signer.receipt(replay["id"], seq, replay["events"][seq - 1]["hash"])


def paths(value, path=()):
    """The path to every value inside a document, containers included."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def value_at(document, path):
    for key in path:
        document = document[key]
    return document


def changed(document, path, value):
    """A copy with one value replaced. All that is off the path is shared."""
    if not path:
        return value
    result = copy.copy(document)
    result[path[0]] = changed(document[path[0]], path[1:], value)
    return result
