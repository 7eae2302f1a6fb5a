"""Read the files that a player checks a replay against: saved answers, and the service's keys."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, NotRequired, TypedDict

from domain.log.chain import Event
from domain.log.schema import Between, SeatNumber, fields_of, validation_error
from roost.evidence.protocol.canonical import canonical
from roost.evidence.protocol.record_lines import Shown, Timed
from roost.evidence.protocol.signatures import Receipt
from roost.evidence.protocol.statements import LateNote, Seen
from roost.evidence.verifier.game.saved_json import NotAReplay, parsed, parsed_series, saved_text

_KEY = re.compile("[0-9a-fA-F]{64}")
_MOST_KEY_BYTES = 4 << 20


class _AnswerIndex(TypedDict, total=False):
    """The fields that say which part of which log an answer describes."""

    id: str
    seq: Annotated[int, Between(1, 2**53)]
    you: SeatNumber | None
    events: list[Event]


class Sent(TypedDict):
    """A command that a client recorded before it sent it; or, with a `code`, when it failed."""

    game: str
    name: str
    step: int | None
    command: dict[str, Any]
    seen: NotRequired[Seen]
    signature: NotRequired[str | None]
    code: NotRequired[str]
    expected_seq: NotRequired[bool]


_SHAPES = {"receipt": Receipt, "note": LateNote, "sent": Sent, "shown": Shown, "timed": Timed}
_KEPT_IN = {"sent": "requests", "shown": "views", "timed": "spans"}


@dataclass
class Saved:
    """What a player kept of one game."""

    receipts: list[Receipt] = field(default_factory=list)
    answers: list[dict[str, Any]] = field(default_factory=list)
    notes: list[LateNote] = field(default_factory=list)
    requests: list[Sent] = field(default_factory=list)
    """What was sent and what failed, in the record's order."""
    views: list[Shown] = field(default_factory=list)
    spans: list[Timed] = field(default_factory=list)

    @property
    def sent(self) -> list[Sent]:
        return [item for item in self.requests if "code" not in item]

    def __bool__(self) -> bool:
        return any(getattr(self, each.name) for each in fields(self))

    def extend(self, other: "Saved") -> None:
        for each in fields(self):
            getattr(self, each.name).extend(getattr(other, each.name))


def read_saved(raw: bytes, limit: int) -> dict[str, Saved]:
    """Read a client's record, or receipts and answers in any order. Group them by game."""
    by_game: dict[str, Saved] = defaultdict(Saved)
    counts: Counter[str] = Counter()
    for value in parsed_series(saved_text(raw, limit)):
        for kind, item in _items_in(value):
            counts[kind] += 1
            if reason := _item_error(kind, item):
                raise NotAReplay(f"{kind} {counts[kind]} of the file is malformed: {reason}")
            saved = by_game[item["id" if kind == "answer" else "game"]]
            getattr(saved, _KEPT_IN.get(kind, f"{kind}s")).append(item)
    if not by_game:
        raise NotAReplay("the file has no receipt; the answer to a join or a command has one")
    return dict(by_game)


def read_keys(raw: bytes, limit: int) -> list[str]:
    """Read public keys from a saved /v1/keys answer, or from hex words separated by spaces."""
    text = saved_text(raw, min(limit, _MOST_KEY_BYTES))
    keys: Any = [word.strip('"') for word in text.split()]
    if text.lstrip().startswith(("{", "[", "<")):
        keys = parsed(text)
        keys = keys.get("keys") if isinstance(keys, dict) else keys
    if not isinstance(keys, list) or not keys:
        raise NotAReplay("the file lists no keys; save the answer to GET /v1/keys")
    keys = [key.get("key") if isinstance(key, dict) else key for key in keys]
    if not all(isinstance(key, str) and _KEY.fullmatch(key) for key in keys):
        raise NotAReplay("a public key is 64 hex digits")
    return [key.lower() for key in keys]


def _items_in(value: Any) -> Iterator[tuple[str, Any]]:
    match value:
        case list(items) | {"receipts": list(items)}:
            for item in items:
                yield from _items_in(item)
        case {"id": _, "commitment": _, "seq": _}:
            yield "answer", value
            yield from _items_in(value.get("receipt"))
        case {"problem": _, "sent": sent, "answer": answer}:  # a saved mismatch
            failure = {"code": "mismatch", "failed": sent}
            yield from _items_in([answer, value.get("record"), failure])
        case {"receipt": item}:
            yield from _items_in(item)
        case {"note": dict(note)}:
            yield "note", _known_fields(note, LateNote)
        case {"sent": dict(sent)}:
            yield "sent", {"step": None, **_known_fields(sent, Sent)}
        case {"code": str(code), "failed": dict(sent)}:
            yield "sent", {"step": None, **_known_fields(sent, Sent), "code": code}
        case {"code": "shown" | "timed" as kind} if isinstance(value.get(kind), dict):
            yield kind, _known_fields(value[kind], _SHAPES[kind])
        case None | {"code": _} | {"commitment": _} | {"events": _}:
            pass  # refusals and other answers, saved along with those that have a receipt
        case dict():
            yield "receipt", _known_fields(value, Receipt)
        case _:
            yield "receipt", value


def _answer_error(answer: dict[str, Any]) -> str | None:
    index = _known_fields(answer, _AnswerIndex)
    if isinstance(events := index.get("events"), list):
        index["events"] = [_known_fields(e, Event) if type(e) is dict else e for e in events]
    if reason := validation_error(index, _AnswerIndex, "answer"):
        return reason
    is_numbered = all(event["seq"] >= 1 for event in index.get("events", []))
    return None if is_numbered else "an event's seq counts from 1"


def _item_error(kind: str, item: Any) -> str | None:
    try:
        canonical(item)
    except UnicodeEncodeError:
        return "its text has a lone surrogate"
    return validation_error(item, _SHAPES[kind], kind) if kind in _SHAPES else _answer_error(item)


def _known_fields(value: dict[str, Any], shape: Any) -> dict[str, Any]:
    return {name: value[name] for name in fields_of(shape) if name in value}
