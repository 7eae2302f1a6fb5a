"""Judge the receipts that a player holds. One that the service did not sign accuses nobody."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from domain.log.schema import validation_error
from roost.evidence.protocol.signatures import Receipt, is_signed
from roost.evidence.verifier.log import Problem


class ReceiptFindings(NamedTuple):
    fitting: list[Receipt]
    problems: list[Problem]
    ignored: list[str]
    """Why each of the other receipts proves nothing."""


def judge_receipts(
    receipts: Iterable[Any], replay: Mapping[str, Any], trusted_keys: Collection[str] | None
) -> ReceiptFindings:
    """Sort receipts into those that fit the log, contradict it, or prove nothing.

    Without trusted keys, only the replay's own key can sign a receipt that counts against it.
    """
    found = ReceiptFindings([], [], [])
    for receipt in receipts:
        if reason := why_worthless(receipt, trusted_keys):
            found.ignored.append(reason)
        elif not (problem := _contradiction(receipt, replay)):
            found.fitting.append(receipt)
        elif trusted_keys is not None or replay.get("key") in (receipt["key"], None):
            found.problems.append(problem)
        else:
            found.ignored.append(
                f"the receipt for event {receipt['seq']} does not fit, but accuses nobody: "
                f"its key, {receipt['key']}, is not the replay's and is not known as the service's"
            )
    return found


def why_worthless(receipt: Any, trusted_keys: Collection[str] | None) -> str | None:
    """Say why a receipt proves nothing about any log, or return None."""
    if reason := validation_error(receipt, Receipt, "receipt"):
        return f"a receipt is malformed: {reason}"
    this = f"the receipt for event {receipt['seq']}"
    if receipt["seq"] < 1 or not is_signed("receipt", receipt):
        return f"{this} proves nothing: its signature does not fit"
    if trusted_keys is not None and receipt["key"] not in trusted_keys:
        return f"{this} accuses nobody: its key, {receipt['key']}, is not trusted"
    return None


def _contradiction(receipt: Receipt, replay: Mapping[str, Any]) -> Problem | None:
    seq, events = receipt["seq"], replay["events"]
    if receipt["game"] != replay.get("id"):
        detail = f"the receipt for event {seq} is from another game, {receipt['game']}"
        return {"seq": None, "detail": detail}
    if seq > len(events):
        detail = f"the log was cut short: a receipt is for event {seq}, but it has {len(events)}"
        return {"seq": len(events) + 1, "detail": detail}
    if not isinstance(events[seq - 1], dict) or events[seq - 1].get("hash") != receipt["hash"]:
        detail = "the log was rewritten at or before this event, after a receipt was given for it"
        return {"seq": seq, "detail": detail}
    return None
