"""Checks of a server's answers against what was sent. See docs/spec/evidence.md.

Each raises `Contradiction`. An answer of the wrong shape raises what Python raises for it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from roost.evidence.protocol.hashes import NO_HASH, salted_hash
from roost.evidence.protocol.signatures import is_signed

Answer = Mapping[str, Any]


class Contradiction(Exception):
    """What is wrong with an answer, as a sentence with no full stop."""


def check_receipt_proof(answer: Answer, game_id: str, trusts: Callable[[str], bool]) -> None:
    """Check that the server signed the answer's receipts, and that `opened` covers its events."""
    if "opened" not in answer:
        raise Contradiction("the answer has no receipt that can be opened, unlike earlier ones")
    receipt, opened, events = answer["receipt"], answer["opened"], answer["events"]
    for each in [opened] if opened == receipt else [opened, receipt]:
        if each["game"] != game_id or not is_signed("receipt", each):
            raise Contradiction("a receipt is not signed, or is for another game")
        if not trusts(each["key"]):
            raise Contradiction(f"a receipt is signed by {each['key']}, which is not a pinned key")
    head, seq = answer["prev"], events[0]["seq"] - 1
    for event, salt in zip(events, answer["salts"], strict=True):
        if salt is None:
            break
        seq += 1
        head = salted_hash(salt, head, event["seq"], event["type"], event["at"], event["data"])
        if (event["seq"], event["hash"]) != (seq, head):
            raise Contradiction(f"event {seq} is not what its hash stands for")
    if (opened["seq"], opened["hash"]) != (seq, head) or answer["salts"][0] is None:
        raise Contradiction("the receipt does not cover the events that came with it")


def check_commitment(answer: Answer, game_id: str) -> None:
    """Check that an opened answer to `/commitment` has a receipt for this game's `created`."""
    created, receipt = _lobby(answer)[0], answer["receipt"]
    if created["data"]["id"] != game_id or (receipt["seq"], receipt["hash"]) != (
        1,
        created["hash"],
    ):
        raise Contradiction("the receipt is not for this game's first event")


def check_join(
    answer: Answer, commitment: Answer, sent: Answer, may_be_own: Callable[[Answer], bool]
) -> None:
    """Check that the player was seated as they asked, at the table that they were promised.

    `may_be_own` says whether an answer's seating can be from another request of the player's.
    """
    _check_snapshot(answer)
    events, name = _lobby(answer), sent["name"]
    if events[0]["hash"] != commitment["receipt"]["hash"]:
        raise Contradiction("the game's commitment changed after your entropy was sent")
    joined = seating_of(name, events)
    if joined is None or answer["you"] != joined["data"]["seat"]:
        raise Contradiction("the answer does not show your join")
    if joined == seating_of(name, commitment["events"]):
        return  # joining again changes nothing
    logged, entropy = joined["data"], sent["command"]["entropy"]
    if logged["entropy"] != entropy:
        if may_be_own(answer):
            return  # that request came first
        raise Contradiction(
            f"you sent the entropy {entropy!r}, but event {joined['seq']} has {logged['entropy']!r}"
        )
    if sent["seat"] not in (None, logged["seat"]):
        raise Contradiction(f"you asked for seat {sent['seat']}, but got seat {logged['seat']}")


def check_command(answer: Answer, sent: Answer) -> None:
    """Check that the first event of an answer is the move, resignation or leave that was sent."""
    _check_snapshot(answer)
    event, command = answer["events"][0], sent["command"]
    data, seat = event["data"], sent["seat"]
    if command["type"] == "resign":
        expected = "left", {"seats": [seat], "reason": "resigned"}
    elif not sent["step"]:
        expected = "unseated", {"seat": seat}
    else:
        # The log writes out the fields that a move may omit.
        expected = "moved", {"seat": seat, "by": "player", "move": data.get("move", {}) | command}
    if (event["type"], data) != expected:
        raise Contradiction(
            f"you sent {command} for seat {seat}, "
            f"but event {event['seq']} is {event['type']} {data}"
        )


def seating_of(name: str | None, lobby: Sequence[Answer]) -> Answer | None:
    """Return the `joined` event by which a player holds a seat, if they hold one."""
    holders = {event["data"]["seat"]: event for event in lobby[1:]}
    own = (event for event in holders.values() if event["type"] == "joined")
    return next((event for event in own if event["data"]["name"] == name), None)


def _lobby(answer: Answer) -> Sequence[Answer]:
    """Return the events of an answer that must open the log from its start."""
    events: Sequence[Answer] = answer["events"]
    start = answer["prev"], events[0]["seq"], events[0]["type"]
    is_lobby = all(event["type"] in ("joined", "unseated") for event in events[1:])
    if start != (NO_HASH, 1, "created") or not is_lobby or None in answer["salts"]:
        raise Contradiction("the answer does not open the log from its first event")
    return events


def _check_snapshot(answer: Answer) -> None:
    receipt = answer["receipt"]
    head = receipt["game"], receipt["seq"], receipt["hash"]
    if head != (answer["id"], answer["seq"], answer["hash"]):
        raise Contradiction("the receipt is not for the snapshot that came with it")
