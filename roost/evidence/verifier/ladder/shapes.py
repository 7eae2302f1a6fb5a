"""Checks that a ladder's records and its evidence have the shapes that this Roost knows."""

from typing import Any

from domain.bots import HOUSE_BOT_NAMES
from domain.errors import TooNew
from domain.games.registry import GAMES
from domain.ladders.records import BESIDE_THE_LOG, Record, RecordEvidence
from domain.log.schema import by_type, fields_of, validation_error
from domain.log.timestamps import is_timestamp
from roost.evidence.protocol.checkpoints import LOG_VERSION


def shape_error(served: Any, seq: int, evidence: dict[str, Any]) -> str | None:
    """Say why a value is not the record of this seq, or why `evidence` cannot be beside it.

    Raise `TooNew` for a version, a type, a field, a game or a house bot that is unknown.
    """
    if not isinstance(served, dict) or not isinstance(served.get("type"), str):
        return "it is not a record"
    if type(served.get("seq")) is not int or served["seq"] != seq:
        return f"its seq is {served.get('seq')!r:.40}: records were dropped, repeated or swapped"
    if not (isinstance(served.get("at"), str) and is_timestamp(served["at"])):
        return "its `at` is not a time"
    if (served["type"] == "opened") != (seq == 1):
        return "a log has one `opened` record, which is its first"
    if type(version := served.get("log_version")) is int and version > LOG_VERSION:
        raise TooNew(f"version {version} of a ladder's log")
    if not (shape := by_type(Record).get(served["type"])):
        raise TooNew(f"the record {served['type']!r:.40}")
    record = {name: value for name, value in served.items() if name not in ("seq", "at")}
    if (
        record.keys() & set(BESIDE_THE_LOG)
        or evidence.keys() & set(BESIDE_THE_LOG) - fields_of(shape).keys()
    ):
        return "it has evidence where there can be none"
    reason = validation_error(evidence or {"seq": seq}, RecordEvidence, "evidence")
    if reason := reason or validation_error(record, shape, "record"):
        if " has no field " in reason:
            raise TooNew(f"a field of record {seq}: {reason:.200}")
        return reason
    terms = record if seq == 1 else record.get("terms", {})
    unknown = {*terms.get("bots", ())} - {*HOUSE_BOT_NAMES}
    if seq == 1 and record["game"] not in GAMES:
        raise TooNew(f"the game {record['game']!r:.40}")
    if unknown:
        raise TooNew(f"the house bot {min(unknown)!r:.40}")
    return None
