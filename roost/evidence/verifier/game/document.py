"""The replay file. docs/spec/replay-format.md is its specification."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

import orjson

from domain.log.chain import Event
from roost.evidence.protocol.signatures import Signer
from roost.evidence.verifier.log import audit

FORMAT = "roost-replay"
VERSION = 1

_TO_ESCAPE = re.compile(r"[^\x00-~]+")


class Replay(TypedDict):
    """A finished game's whole log. `key` and `signature` are null if it failed its audit."""

    format: Literal["roost-replay"]
    version: int
    id: str
    game: str
    events: list[Event]
    key: str | None
    signature: str | None


def replay_of(events: Iterable[Event], signer: Signer, has_passed: bool = False) -> dict[str, Any]:
    """Make the `Replay` of a log, and sign it if it passes its audit or `has_passed` it.

    A damaged log is returned unsigned, because it is evidence in a dispute.
    """
    log = list(events)
    created = log[0]["data"]
    replay = {
        "format": FORMAT,
        "version": VERSION,
        "id": created.get("id"),
        "game": created.get("game"),
        "events": log,
    }
    if not has_passed and audit(log):
        return {**replay, "key": None, "signature": None}
    return dict(signer.sign("replay", replay))


def as_text(replay: Mapping[str, Any]) -> str:
    """Write a replay as ASCII JSON, which stays intact in shells that re-encode their output."""
    # `json.dumps` of a long game would hold up all of a web process's requests.
    text = orjson.dumps(replay, option=orjson.OPT_APPEND_NEWLINE).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _TO_ESCAPE.sub(lambda found: json.dumps(found[0])[1:-1], text)
