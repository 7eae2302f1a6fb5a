"""What lets a viewer recompute the hash that a receipt signs. See docs/spec/evidence.md."""

from collections.abc import Sequence
from typing import TypedDict

from domain.games.interface import Viewer
from domain.log.chain import Event, salt_of
from domain.table.views import redact_event
from roost.evidence.protocol.signatures import Receipt, Signer
from service.storage.game_log import GameLog


class ReceiptProof(TypedDict):
    """Hashing `events` with their `salts`, from `prev` on, gives the hash that `opened` signs."""

    events: list[Event]
    prev: str
    salts: list[str | None]
    opened: Receipt


def redact_with_salts(
    log: GameLog, events: Sequence[Event], viewer: Viewer
) -> tuple[list[Event], list[str | None]]:
    """Return events as a viewer may see them, and the salt of each that they see whole.

    With the salt of a partly hidden event, the viewer could test guesses at it against its hash.
    """
    game, seed = log.table.game, log.secrets.seed
    shown = [redact_event(game, event, viewer) for event in events]
    return shown, [
        salt_of(seed, whole["seq"]) if seen == whole else None
        for seen, whole in zip(shown, events, strict=True)
    ]


def receipt_proof(
    log: GameLog, events: Sequence[Event], viewer: Viewer, signer: Signer, receipt: Receipt
) -> ReceiptProof:
    """Prove consecutive events, of which the first is public. `receipt` is reused if it fits."""
    shown, salts = redact_with_salts(log, events, viewer)
    last = events[[*salts, None].index(None) - 1]
    if last["seq"] != receipt["seq"]:
        receipt = signer.receipt(receipt["game"], last["seq"], last["hash"])
    prev = log.hash_at(events[0]["seq"] - 1)
    return {"events": shown, "prev": prev, "salts": salts, "opened": receipt}


def lobby_events(log: GameLog, through: int) -> list[Event]:
    """Return the events up to seq `through` that came before the game started or ended."""
    events: list[Event] = []
    for seq in range(through):
        [event] = log.events(seq, seq + 1)
        if event["type"] in ("started", "finished"):
            break
        events.append(event)
    return events


def seatings_of(name: str, lobby: Sequence[Event]) -> list[Event]:
    """Return the `joined` and `unseated` events of one player."""
    holders: dict[int, str] = {}
    found = []
    for event in lobby[1:]:
        data = event["data"]
        if event["type"] == "joined":
            holders[data["seat"]] = data["name"]
        if holders[data["seat"]] == name:
            found.append(event)
    return found
