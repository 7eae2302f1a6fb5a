"""Check the seed against its commitment, and each event against its hash."""

from collections.abc import Sequence
from typing import Any

from domain.log.chain import Event, event_hash
from domain.log.randomness import commitment
from roost.evidence.protocol.hashes import NO_HASH
from roost.evidence.verifier.log.problem import Problem
from roost.evidence.verifier.log.structure import is_digest


def revealed_seed(events: Sequence[Any]) -> tuple[int, bytes] | None:
    """Return the seq and the seed of the last finished event, even in a malformed log."""
    for seq in range(len(events), 0, -1):
        match events[seq - 1]:
            case {"type": "finished", "data": {"seed": seed}} if is_digest(seed):
                return seq, bytes.fromhex(seed)
    return None


def wrong_seed(log: Sequence[Event], seed: bytes, seq: int) -> Problem | None:
    """Report the revealed seed as wrong if it fits neither the commitment nor the first hashes.

    Otherwise a changed seed would be blamed on the first event, whose hash it also breaks.
    """
    committed = log[0]["data"]["commitment"]
    if commitment(seed) == committed or any(
        _hash_fits(log, i, seed) for i in range(min(2, len(log)))
    ):
        return None
    return {"seq": seq, "detail": _commitment_mismatch(committed, seed)}


def commitment_problems(log: Sequence[Event], seed: bytes) -> list[Problem]:
    """Report a seed that does not fit its commitment."""
    committed = log[0]["data"]["commitment"]
    if commitment(seed) == committed:
        return []
    return [{"seq": 1, "detail": _commitment_mismatch(committed, seed)}]


def hash_problems(log: Sequence[Event], seed: bytes) -> list[Problem]:
    """Report the first wrong hash."""
    for index in range(len(log)):
        if not _hash_fits(log, index, seed):
            detail = "the event is not as it was when it was logged: its hash does not fit"
            return [{"seq": index + 1, "detail": detail}]
    return []


def _commitment_mismatch(committed: str, seed: bytes) -> str:
    return (
        "the seed is not the one that was committed to: "
        f"expected one whose SHA-256 is {committed}, found one with {commitment(seed)}"
    )


def _hash_fits(log: Sequence[Event], index: int, seed: bytes) -> bool:
    event, previous = log[index], log[index - 1]["hash"] if index else NO_HASH
    found = event_hash(seed, previous, event["seq"], event["type"], event["at"], event["data"])
    return found == event["hash"]
