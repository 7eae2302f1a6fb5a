"""A ladder's signed log: its checkpoint, and proofs about its tree."""

from base64 import b64encode
from typing import TypedDict

from flask import Response

from roost.evidence.protocol.checkpoints import signed_checkpoint, verifier_key
from roost.evidence.protocol.merkle import MerkleTree
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import Count, Positive
from service.errors import invalid
from service.use_cases import UseCases

blueprint = ApiBlueprint("Ladders", __name__)


class ReaderVersion(TypedDict, total=False):
    log_version: Positive


class TwoSizes(TypedDict, total=False):
    """`old` is 1 unless given, and `size` is the log's newest."""

    old: Count
    size: Positive


class OneRecord(TypedDict, total=False):
    """`size` is the log's newest unless given, and `seq` is the last of those records."""

    seq: Positive
    size: Positive


class TreeProof(TypedDict):
    """The hashes of an RFC 6962 proof, in base64, for the tree of the first `size` records."""

    size: int
    hashes: list[str]


@blueprint.add(
    "GET /v1/ladders/{id}/checkpoint", "text/plain", for_runners=True, query=ReaderVersion, cost=5
)
def ladder_checkpoint(call: Call, uses: UseCases, id: str) -> Response:
    """The size and root hash of the ladder's log, signed: a C2SP tlog-checkpoint."""
    log = uses.ladder_queries.log(id)
    tree, version = log.tree, log.ladder.log_version
    if version > call.query.get("log_version", 1):
        # An older client would take a checkpoint that it cannot read for a lie.
        fix = f"upgrade Roost, or add ?log_version={version}"
        raise invalid("log_version", f"this ladder's log has version {version}; {fix}")
    return _text(
        signed_checkpoint(uses.keyring.signer, id, tree.size, tree.root(tree.size), version)
    )


@blueprint.add("GET /v1/ladders/{id}/checkpoint/keys", "text/plain", cost=5)
def checkpoint_keys(call: Call, uses: UseCases, id: str) -> Response:
    """The keys of /v1/keys as verifier keys for this ladder's checkpoints, one on each line."""
    ladder = uses.ladder_queries.load(id)
    return _text(
        "".join(f"{verifier_key(ladder.id, k['key'])}\n" for k in uses.keyring.public_keys())
    )


@blueprint.add(
    "GET /v1/ladders/{id}/consistency", TreeProof, for_runners=True, query=TwoSizes, cost=5
)
def consistency_proof(call: Call, uses: UseCases, id: str) -> TreeProof:
    """A proof that the log of `size` records extends that of `old` records."""
    tree = uses.ladder_queries.tree(id)
    size = _size(call, tree)
    return _proof(size, tree.consistency_proof(_within(call, "old", 1, size), size))


@blueprint.add(
    "GET /v1/ladders/{id}/inclusion", TreeProof, for_runners=True, query=OneRecord, cost=5
)
def inclusion_proof(call: Call, uses: UseCases, id: str) -> TreeProof:
    """A proof that the record `seq` is in the log of `size` records."""
    tree = uses.ladder_queries.tree(id)
    size = _size(call, tree)
    return _proof(size, tree.inclusion_proof(_within(call, "seq", size, size) - 1, size))


def _size(call: Call, tree: MerkleTree) -> int:
    return _within(call, "size", tree.size, tree.size)


def _within(call: Call, field: str, default: int, records: int) -> int:
    number: int = call.query.get(field, default)
    if number > records:
        raise invalid(field, f"that log ends at record {records}")
    return number


def _proof(size: int, hashes: list[bytes]) -> TreeProof:
    return {"size": size, "hashes": [b64encode(each).decode() for each in hashes]}


def _text(content: str) -> Response:
    return Response(content, headers={"Cache-Control": "no-store"}, mimetype="text/plain")
