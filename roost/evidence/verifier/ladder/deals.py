"""Checks that each seat's entropy is the one that its entry's key had fixed: rule 9."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.ladders.entries import LadderGame
from domain.ladders.terms import Terms
from domain.log.chain import Event
from domain.table.state import Table
from roost.evidence.protocol.committed_entropy import committed_entropy
from roost.evidence.protocol.seat_keys import bound_key
from roost.evidence.verifier.ladder.findings import Findings


class Deal(NamedTuple):
    """`keys` has the key of each player's seat, or None, by name.

    The deal `is_fixed` if it had players, and each had committed to their entropy.
    """

    keys: dict[str, str | None]
    is_fixed: bool


def check_deal(
    events: Sequence[Event],
    table: Table,
    game: LadderGame,
    proofs: Sequence[str | None],
    terms: Terms,
    found: Findings,
) -> Deal:
    """Check the entropy of a game that was dealt. Its proofs come when it has been counted."""
    players = {n: seat for n, seat in enumerate(table.seats) if seat.kind == "player" and seat.name}
    fixed = set()
    for number, proof in enumerate(proofs):
        key, seat = game.keys[number], table.seats[number]
        if key and proof and committed_entropy(key, events[0]["hash"], proof) == seat.entropy:
            fixed.add(number)
        elif key or proof is not None:
            how = (
                "another key than its entry's"
                if bound_key(seat.entropy) != key
                else "entropy that its entry had not fixed"
            )
            detail = f"{seat.name}'s seat has {how}"
            if proof is not None or terms["signed_entries"]:
                found.problem(9, detail, game.id)
            else:
                why = "Either they used another device or program, or the server played for them"
                winners = table.result["winners"] if table.result else []
                found.caution(
                    9, f"{detail}. {why}", game.id, "game", (game.rows[n] for n in winners)
                )
    keys = {str(seat.name): bound_key(seat.entropy) for seat in players.values()}
    return Deal(keys, bool(fixed) and fixed == players.keys())
