"""What entrants sign, and the service's receipt for it. docs/spec/ladder-log.md specifies them."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

_SIGNED_TERMS = (
    *("game", "players", "games", "schedule", "move_seconds", "concurrency", "bots"),
    *("starts_at", "ends_at", "grace_seconds", "signed_entries"),
)


class EntryStatement(TypedDict):
    """A player's signed word that they enter a ladder on these `terms`, or withdraw from it.

    `seen` is the seq of the newest record that they had seen. A withdrawal has no `version`, and
    its `joins` is false.
    """

    ladder: str
    name: str
    act: Literal["enter", "withdraw"]
    version: str | None
    joins: bool
    terms: dict[str, Any]
    seen: int
    key: str
    signature: str


class EntryReceipt(TypedDict):
    """The service's signed word that the record `seq` entered a player with `entry_key`."""

    ladder: str
    seq: int
    name: str
    entry_key: str
    key: str
    signature: str


def signed_terms(terms: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of a ladder's terms that a statement names."""
    return {name: terms[name] for name in _SIGNED_TERMS}


def fingerprint(key: str) -> str:
    """Shorten a public key, so that people can compare it."""
    return " ".join(key[start : start + 4] for start in range(0, 24, 4))
