"""Holds a ladder against the files that an entrant kept: rule 7 of docs/spec/ladder-log.md."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from domain.ladders.state import Ladder
from domain.log.schema import validation_error
from domain.log.timestamps import Timestamp, add_millis
from roost.evidence.protocol.answers import Contradiction, check_receipt_proof
from roost.evidence.protocol.entries import EntryReceipt, fingerprint
from roost.evidence.protocol.signatures import is_signed
from roost.evidence.verifier.game import Saved
from roost.evidence.verifier.ladder.findings import Findings
from roost.evidence.verifier.ladder.folder import Kept
from roost.evidence.verifier.ladder.games import CheckedGame

_CLOCKS_DIFFER_MS = 5000


def check_kept(
    ladder: Ladder,
    records: Sequence[Any],
    checked: Mapping[str, CheckedGame],
    kept: Kept,
    saved: Mapping[str, Saved],
    keys: frozenset[str],
    found: Findings,
) -> None:
    """Check that the log has what the server signed for a player, and no games besides theirs."""
    games = dict(_proved_games(kept.games, ladder.id, keys))
    for game_id in games.keys() - ladder.games.keys():
        is_older = add_millis(games[game_id], _CLOCKS_DIFFER_MS) < ladder.changed_at
        if ladder.status != "running" or is_older:
            detail = "the server signed that it made this game, but the log leaves it out"
            found.problem(7, detail, game_id)
        else:
            found.caution(7, "it may be newer than this download; download it again", game_id)
    receipts = [it for it in kept.entries if _is_receipt(it, ladder.id, keys)]
    for receipt in receipts:
        _check_entry(receipt, records, found)
    if games or receipts:
        names = {receipt["name"] for receipt in receipts}
        names |= {it["name"] for game_id in games for it in saved.get(game_id, Saved()).sent}
        for game_id in (each for each in checked if each not in games and each not in saved):
            _note_if_theirs(ladder, checked[game_id], names, found)


def _check_entry(receipt: EntryReceipt, records: Sequence[Any], found: Findings) -> None:
    seq, name, key = receipt["seq"], receipt["name"], receipt["entry_key"]
    signed = f"the server signed that record {seq} entered {name} with the key {fingerprint(key)}"
    if seq > len(records):
        found.caution(7, f"{signed}, which may be newer than this download; download it again")
        return
    statement = records[seq - 1].get("statement") or {}
    if [statement.get(field) for field in ("act", "name", "key")] != ["enter", name, key]:
        found.problem(7, f"{signed}, but the log and its evidence.jsonl do not have that entry")


def _note_if_theirs(ladder: Ladder, checked: CheckedGame, names: set[str], found: Findings) -> None:
    game = ladder.games[checked.id]
    for name in sorted(names.intersection(game.joining) if checked.deal else ()):
        detail = (
            f"it was played in {name}'s name, but these files have no trace of it. Either {name} "
            "used another device, or the server played it for them"
        )
        found.caution(7, detail, game.id, "game", (game.rows[seat] for seat in checked.winners))


def _is_receipt(receipt: Any, ladder_id: str, keys: frozenset[str]) -> bool:
    return (
        not validation_error(receipt, EntryReceipt, "receipt")
        and (receipt["ladder"], receipt["key"] in keys, receipt["seq"] > 0)
        == (ladder_id, True, True)
        and is_signed("entered", receipt)
    )


def _proved_games(
    receipt_proofs: Sequence[Any], ladder_id: str, keys: frozenset[str]
) -> Iterator[tuple[str, Timestamp]]:
    """Yield the id and time of each `created` of this ladder that a trusted key signed."""
    for receipt_proof in receipt_proofs:
        with suppress(Contradiction, AttributeError, LookupError, TypeError, ValueError):
            created = receipt_proof["events"][0]
            game_id = created["data"]["id"]
            check_receipt_proof(
                {**receipt_proof, "receipt": receipt_proof["opened"]}, game_id, keys.__contains__
            )
            if created["type"] == "created" and created["data"]["ladder"] == ladder_id:
                yield game_id, add_millis(created["at"], 0)  # it raises if that is no time
