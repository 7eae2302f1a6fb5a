"""Games as one caller sees them: with their own secrets and no others, and with aliases."""

from collections.abc import Sequence
from typing import Any

from domain.log.chain import Event
from domain.log.timestamps import Timestamp
from domain.table.state import Table
from domain.table.views import Summary, snapshot
from roost.evidence.protocol.seat_keys import bound_key
from roost.evidence.protocol.signatures import Signer
from roost.evidence.standings.aliases import Aliases
from service.common.offload import in_background
from service.games.access import is_member, must_join_by
from service.games.receipt_proofs import lobby_events, receipt_proof, redact_with_salts
from service.games.results import EventRange, GameAt
from service.players.caller import Caller
from service.storage.game_log import GameLog


def summary_of(game: Summary, aliases: Aliases) -> Summary:
    """Build a summary from a stored one. A new field is not shown until it is named here."""
    return {
        "id": game["id"],
        "game": game["game"],
        "status": game["status"],
        "created_at": game["created_at"],
        "creator": game["creator"] and aliases.name(game["creator"]),
        "commitment": game["commitment"],
        "options": game["options"],
        "ladder": game["ladder"],
        "rematch_of": game["rematch_of"],
        "seats": [
            {
                "seat": it["seat"],
                "name": it["name"] and aliases.name(it["name"]),
                "kind": it["kind"],
            }
            for it in game["seats"]
        ],
        "result": game["result"],
    }


def snapshot_of(game: GameAt, caller: Caller, aliases: Aliases, now: Timestamp) -> dict[str, Any]:
    """Return a game as the caller may see it. A private game's members get its invite too."""
    log, table, is_past = game
    seat = caller.seat_in(table)
    shown: dict[str, Any] = {**snapshot(_renamed(table, aliases), seat, now)}
    shown["seat_key"] = None if seat is None else bound_key(table.seats[seat].entropy)
    if seat is None and not is_past and (join_by := must_join_by(table, caller)):
        shown["join_by"] = join_by
    if table.result and log.declined_by is not None:
        shown["declined_by"] = log.declined_by
    if log.secrets.invite and is_member(table, caller):
        shown["invite"] = log.secrets.invite
    return shown


def receipt_for(
    log: GameLog, table: Table, events: Sequence[Event], seat: int | None, signer: Signer
) -> dict[str, Any]:
    """Return the fields that follow a snapshot of `table`: a receipt, and `events` as its proof."""
    receipt = signer.receipt(table.id, table.seq, table.hash)
    return {"receipt": receipt, **receipt_proof(log, events, seat, signer, receipt)}


def commitment_of(log: GameLog, caller: Caller, signer: Signer) -> dict[str, Any]:
    """Return a receipt for `created`, with the events before the start."""
    table = log.table
    receipt = signer.receipt(table.id, 1, log.hash_at(1))
    name, keys = caller.player.name if caller.player else None, log.secrets.entry_keys
    return {
        "name": name,
        "you": caller.seat_in(table),
        "entry_key": keys.by_name.get(name) if keys and name else None,
        "receipt": receipt,
        **receipt_proof(log, lobby_events(log, table.seq), None, signer, receipt),
    }


def events_of(wanted: EventRange, caller: Caller) -> dict[str, Any]:
    """Return a page of events, their salts, and the next page's `after`."""
    log, after, limit = wanted
    table = log.table
    through, seat = min(after + limit, table.seq), caller.seat_in(table)
    events, salts = in_background(
        through - after, lambda: redact_with_salts(log, log.events(after, through), seat)
    )
    return {"events": events, "salts": salts, "next": through if through < table.seq else None}


def _renamed(table: Table, aliases: Aliases) -> Table:
    """Return a table whose players have the names that are shown. Views are built from that."""
    if not aliases.by_name:
        return table
    creator = table.created["creator"]
    return table._replace(
        created={**table.created, "creator": creator and aliases.name(creator)},
        seats=tuple(it._replace(name=it.name and aliases.name(it.name)) for it in table.seats),
    )
