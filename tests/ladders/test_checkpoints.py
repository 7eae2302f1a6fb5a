"""A ladder's checkpoints and proofs, as other people's tools read them."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import get_args, is_typeddict

import pytest
import rfc8785

from domain.ladders.records import BESIDE_THE_LOG, Record
from domain.log.schema import fields_of
from roost.client import Client
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.checkpoints import Checkpoint
from roost.evidence.protocol.merkle import MerkleTree, TreeEdge
from tests.client.in_process import InProcessTransport
from tests.ladders.hosting import edit, games_of, host, resign
from tests.support.api import ok, refused
from tests.support.world import World

GO_PATH = Path("/usr/share/gocode")
AWKWARD = 'é "\\/\u2028\x7f\x1f\n\t\ufb33😀'


@pytest.fixture
def second_node(real_world, tmp_path):
    node = World(real_world.db, tmp_path / "second.key", real_world.clock)
    yield node
    node.close()


@pytest.fixture
def history(real_world, second_node):
    """A ladder's path, its records, and checkpoints from two nodes that have different keys."""
    world, creator, ada = real_world, real_world.player(), real_world.player("Ådå 😀")
    ladder = host(world, ada, by=creator, bots=["random"], concurrency=1, games_per_hour=None)
    notes = []

    def note():
        node = (world, second_node)[len(notes) % 2]
        notes.append(node.http.get(f"{ladder}/checkpoint").text)

    for number in range(4):
        note()
        world.work()
        note()
        game = games_of(ada)[0]
        resign(ada, game)
        dispute = ok(ada.post(f"{game}/disputes", {"reason": "No."}), 201)["id"]
        ok(
            creator.post(
                f"{ladder}/rulings", {"dispute": dispute, "status": "upheld", "ruling": AWKWARD}
            )
        )
        ok(edit(creator, ladder, name=f"Hühner {number}"))
    note()
    return ladder, world.spectator.events(ladder), notes


@pytest.mark.slow
def test_go_accepts_every_checkpoint_and_proof(real_world, history, tmp_path):
    if not (shutil.which("go") and (GO_PATH / "src/golang.org/x/mod").is_dir()):
        pytest.skip("this test needs Debian's golang-go and golang-golang-x-mod-dev")
    (ladder, records, notes), see = history, real_world.spectator.see
    sizes = range(1, len(records) + 1)
    given = {
        "Origin": f"roost/ladder/{ladder.rpartition('/')[2]}",
        "Keys": real_world.http.get(f"{ladder}/checkpoint/keys").text.split(),
        "Leaves": [rfc8785.dumps(record).decode() for record in records],
        "Checkpoints": notes,
        "Consistency": [see(f"{ladder}/consistency", old=n)["hashes"] for n in sizes],
        "Inclusion": [see(f"{ladder}/inclusion", seq=n)["hashes"] for n in sizes],
    }
    source, program = Path(__file__).with_name("sumdb_check.go"), tmp_path / "check"
    offline = {"GO111MODULE": "off", "GOPATH": str(GO_PATH), "CGO_ENABLED": "0"}
    env = {**os.environ, **offline, "GOCACHE": str(tmp_path / "cache")}
    subprocess.run(["go", "build", "-o", program, source], env=env, check=True)

    def check(**changes):
        text = json.dumps(given | changes)
        return subprocess.run([program], input=text, capture_output=True, text=True, check=False)

    assert len(given["Keys"]) == 2
    assert (done := check()).stdout == f"{len(notes)}\n", done.stderr
    assert "another root" in check(Leaves=given["Leaves"][::-1]).stderr


def test_the_leaves_are_rfc_8785(history):
    _, records, _ = history
    assert AWKWARD in [record.get("ruling") for record in records]
    assert list(map(canonical, records)) == list(map(rfc8785.dumps, records))


def test_no_record_can_hold_a_fraction_or_a_key_that_is_not_ascii():
    """RFC 8785 writes those in ways that `canonical` does not."""

    def parts(shape):
        yield shape
        inner = fields_of(shape).items() if is_typeddict(shape) else enumerate(get_args(shape))
        for name, each in inner:
            assert str(name).isascii()
            yield from () if name in BESIDE_THE_LOG else parts(each)

    kinds = {getattr(shape, "__origin__", shape) for shape in parts(Record)}
    assert int in kinds
    assert not kinds & {float, dict}


def test_a_client_follows_the_log_through_nodes_with_different_keys(
    real_world, second_node, tmp_path
):
    ada = real_world.player()
    ladder, signers = host(real_world), set()
    ladder_id = ladder.rpartition("/")[2]
    for version, node in enumerate((real_world, second_node)):
        with Client(token=ada.token, transport=InProcessTransport(node), home=tmp_path) as client:
            client.enter_ladder(ladder_id, version=f"v{version}")
            keys = [each["key"] for each in client.public_keys()]
            signers.add(Checkpoint.parse(client.checkpoint(ladder_id)).signer(keys))
    assert signers == set(keys)


def test_the_proof_from_an_empty_log_has_no_hashes(real_world):
    ladder, spectator = host(real_world, real_world.player()), real_world.spectator
    assert spectator.see(f"{ladder}/consistency", old=1)["hashes"]
    assert spectator.see(f"{ladder}/consistency", old=0) == {"size": 2, "hashes": []}
    assert spectator.see(f"{ladder}/consistency", old=0, size=1) == {"size": 1, "hashes": []}
    refused(spectator.get(f"{ladder}/consistency", old=-1), 422, "invalid")


def test_a_proof_beyond_the_log_is_refused(real_world):
    ladder, get = host(real_world), real_world.spectator.get
    for route, field in (("consistency", "old"), ("consistency", "size"), ("inclusion", "seq")):
        assert refused(get(f"{ladder}/{route}", **{field: 2}), 422, "invalid")["field"] == field
    refused(get(f"/v1/ladders/{'0' * 24}/checkpoint"), 404, "not_found")


def test_the_client_accepts_exactly_the_true_proofs():
    tree, edge, heads = MerkleTree(), TreeEdge(), []
    for size in range(1, 35):
        leaf = b"%d" % size
        tree.append(leaf)
        edge.append(leaf)
        resumed = TreeEdge(size - 1, tree.inclusion_proof(size - 1, size))
        resumed.append(leaf)
        assert resumed.root() == edge.root() == tree.root(size)
        heads.append(new := Checkpoint("", size, tree.root(size), ""))
        for old in heads:
            proof = tree.consistency_proof(old.size, size)
            assert new.extends(old, proof)
            assert not new.extends(old._replace(root=bytes(32)), proof)
            assert not new._replace(root=bytes(32)).extends(old, proof)
            assert old is new or not (old.extends(new, proof) or new.extends(old, proof[:-1]))
