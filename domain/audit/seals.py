"""The seed against its commitment, and each event against its hash."""

from collections.abc import Sequence
from typing import Any

from domain.audit.form import is_digest
from domain.audit.problem import Problem
from domain.log.chain import NO_HASH, Event, link
from domain.log.randomness import commitment


def revealed_seed(events: Sequence[Any]) -> tuple[int, bytes] | None:
    """The place and the seed of the last finished event, even if other events are malformed."""
    for seq in range(len(events), 0, -1):
        match events[seq - 1]:
            case {"type": "finished", "data": {"seed": seed}} if is_digest(seed):
                return seq, bytes.fromhex(seed)
    return None


def wrong_seed(log: Sequence[Event], seed: bytes, seq: int) -> Problem | None:
    """A seed that fits neither commitment nor chain is the fault, not every event it fails."""
    promised = log[0]["data"]["commitment"]
    if commitment(seed) == promised or any(_holds(log, i, seed) for i in range(min(2, len(log)))):
        return None
    return {"seq": seq, "detail": _broken_promise(promised, seed)}


def seal_problems(log: Sequence[Event], seed: bytes) -> list[Problem]:
    problems: list[Problem] = []
    promised = log[0]["data"]["commitment"]
    if commitment(seed) != promised:
        problems.append({"seq": 1, "detail": _broken_promise(promised, seed)})
    for index, event in enumerate(log):
        if not _holds(log, index, seed):
            detail = (
                "the event is not as it was when it was logged: "
                f"expected the hash {_hash_of(log, index, seed)}, found {event['hash']}"
            )
            return [*problems, {"seq": index + 1, "detail": detail}]
    return problems


def _broken_promise(promised: str, seed: bytes) -> str:
    return (
        "the seed is not the one that was committed to: "
        f"expected one whose SHA-256 is {promised}, found one with {commitment(seed)}"
    )


def _holds(log: Sequence[Event], index: int, seed: bytes) -> bool:
    return _hash_of(log, index, seed) == log[index]["hash"]


def _hash_of(log: Sequence[Event], index: int, seed: bytes) -> str:
    event, previous = log[index], log[index - 1]["hash"] if index else NO_HASH
    return link(seed, previous, event["seq"], event["type"], event["at"], event["data"])
