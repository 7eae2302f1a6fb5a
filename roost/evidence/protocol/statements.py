"""The shapes of the evidence that travels beside a replay. docs/spec/evidence.md specifies them."""

from typing import Any, Literal, TypedDict


class Seen(TypedDict):
    """An event that the signer had seen."""

    seq: int
    hash: str


class Statement(TypedDict):
    """A player's signed word that they sent a command. With `replaces`, it proves nothing."""

    game: str
    name: str
    seat: int | None
    step: int
    command: dict[str, Any]
    seen: Seen
    key: str | None
    replaces: str | None
    signature: str | None


class LoggedStatement(TypedDict):
    """A statement, and the seq of the event that it caused."""

    seq: int
    statement: Statement


class LateNote(TypedDict):
    """The service's signed word on when a command arrived, after the clock had moved."""

    game: str
    seat: int
    step: int
    arrived: str
    key: str
    signature: str


class EvidenceFile(TypedDict):
    """A finished game's statements and late notes. `seq` and `hash` are its last event's."""

    format: Literal["roost-evidence"]
    version: int
    id: str
    seq: int
    hash: str
    statements: list[LoggedStatement]
    late: list[LateNote]
    key: str
    signature: str
